"""Each test has an interpreter of its own, so that a hang is a timeout and no driver is loaded beforehand."""

import subprocess
import sys
import textwrap

import pytest


def run(program: str) -> list[str]:
    command = [sys.executable, "-c", "import tictally\n" + textwrap.dedent(program)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=60, check=True).stdout.splitlines()


@pytest.mark.parametrize("backend", ["cpu", "gpu"])
def test_ctrl_c_stops_an_endless_job(backend: str) -> None:
    # The timer's thread can run only if the job has released the GIL.
    assert run(f"""
        import signal, threading
        signal.signal(signal.SIGINT, signal.default_int_handler)
        try:
            threading.Timer(0.3, signal.raise_signal, [signal.SIGINT]).start()
            tictally.simulate(10**18, backend="{backend}")
        except KeyboardInterrupt:
            print(tictally.simulate(10, backend="{backend}").boards)
    """) == ["10"]


def test_the_interpreter_exits_past_a_job_in_a_daemon_thread() -> None:
    assert run("""
        import threading, time
        threading.Thread(target=lambda: tictally.simulate(10**18, backend="cpu"), daemon=True).start()
        time.sleep(0.1)
        print("done")
    """) == ["done"]


def in_worker(start_method: str, parent_backend: str) -> list[str]:
    return run(f"""
        import multiprocessing
        expected = tictally.simulate(100_000, backend="{parent_backend}")
        with multiprocessing.get_context("{start_method}").Pool(1) as pool:
            for backend in ["cpu", "auto", "gpu"]:
                try:
                    print(pool.apply_async(tictally.simulate, [100_000], dict(backend=backend)).get(30) == expected)
                except RuntimeError as error:
                    print(error)
    """)


def test_a_forked_worker_refuses_only_the_gpu_that_its_parent_loaded() -> None:
    cpu, auto, gpu = in_worker("fork", "gpu")
    assert cpu == auto == "True"
    assert "forked child" in gpu and "spawn" in gpu


@pytest.mark.parametrize(("start_method", "parent_backend"), [("fork", "cpu"), ("spawn", "gpu")])
def test_other_workers_have_every_back_end(start_method: str, parent_backend: str) -> None:
    assert in_worker(start_method, parent_backend) == ["True"] * 3
