"""The results as Markdown."""

import platform
import re
from importlib.metadata import version
from pathlib import Path

import numba

from jobs import Job
from timing import TICTALLY, Speed, command

Result = tuple[Job, Speed, list[Speed]]  # tictally's speed, then its peers'.


def machine(megabytes: int) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    devices = command(TICTALLY, "devices").decode()
    adapters = "; ".join(re.findall(r"^ +\d+: (.*)", devices, re.MULTILINE)) or "none"
    libraries = ", ".join(
        f"{name} {version(name)}" for name in ("NumPy", "Numba", "Polars", "Pgx", "JAX", "open_spiel")
    )
    wc = command("sh", "-c", "wc --version 2>/dev/null || echo wc").decode().splitlines()[0]
    return f"""\
- CPU: {model[1] if model else platform.machine()}, {numba.get_num_threads()} threads, {devices.split()[-1]}; \
{platform.system()}
- Adapters: {adapters}
- {command(TICTALLY, "--version").decode().strip()}, {wc}, Python {platform.python_version()}, {libraries}
- Inputs of {megabytes} MB or more in the page cache. Commands are timed as whole processes, libraries warm.
- Figures are medians. A ratio is tictally's speed over its peer's: higher is better."""


def figure(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def pace(speed: Speed) -> str:
    return f"{figure(speed.records_per_second / 1e6)} M/s ({figure(speed.seconds * 1e3)} ms)"


def ratio(ours: Speed, theirs: Speed) -> float:
    return ours.records_per_second / theirs.records_per_second


def markdown(header: list[str], rows: list[list[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def peers(results: list[Result]) -> str:
    rows = [
        [job.work * (index == 0), pace(ours) * (index == 0), f"{it.name}: {pace(it)}", f"{figure(ratio(ours, it))}×"]
        for job, ours, theirs in results
        for index, it in enumerate(theirs)
    ]
    return markdown(["work", "tictally, records", "peer", "ratio"], rows)


def variants(results: list[Result]) -> str:
    rows = [
        [
            job.work,
            figure((ours.size or 0) / ours.seconds / 1e6),
            figure(ours.records_per_second / 1e6),
            f"{figure(ratio(ours, wc))}×",
        ]
        for job, ours, (wc,) in results
    ]
    return markdown(["variant", "MB/s", "M records/s", "ratio to `wc -l`"], rows)


def twins(results: list[Result]) -> str:
    def by_byte(ours: Speed, twin: Speed) -> float:
        return (ours.size or 0) / ours.seconds / ((twin.size or 0) / twin.seconds)

    rows = [
        [job.work, pace(ours), f"{figure(ratio(ours, twin))}×", f"{figure(by_byte(ours, twin))}×"]
        for job, ours, (twin,) in results
    ]
    return markdown(["spelling | its tidy twin", "records", "ratio by the record", "by the byte"], rows)
