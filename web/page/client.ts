// The page's end of a worker.

import { plainProblem } from "./problem.js";
import type { Answer, Jobs, Problem, Reply } from "./protocol.js";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Not by streaming, which fails on a host that gives `.wasm` the wrong type. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("wasm/tictally_bg.wasm", import.meta.url));
  if (!response.ok) throw new Error(`its program did not load, with status ${response.status}`);
  return WebAssembly.compile(await response.arrayBuffer());
}

/** As long as the command waits for one. */
const GPU_PATIENCE_SECONDS = 60;
const REFUSED = "the GPU failed: the browser refused a call to it, as it does when memory is short";

export class Client {
  #worker: Worker | undefined;
  /** A failure answers all that the worker was asked. */
  #unanswered = new Set<(answer: { problem: Problem }) => void>();

  async ask<Job extends keyof Jobs>(
    job: Job,
    input: Jobs[Job]["input"],
    onProgress?: (progress: Jobs[Job]["progress"]) => void,
  ): Promise<Answer<Job>> {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    const { port1, port2 } = new MessageChannel();
    const usesGpu = job === "testGpu" || (input !== null && "onGpu" in input && input.onGpu);
    return new Promise((resolve) => {
      this.#unanswered.add(resolve);
      let watchdog: number | undefined;
      const giveUp = (message: string): void => {
        if (worker !== this.#worker) return;
        this.#unanswered.forEach((answer) => answer({ problem: { ...plainProblem(message), isOfGpu: usesGpu } }));
        this.stop();
      };
      const crash = (cause: unknown): void => {
        compiled = undefined;
        giveUp(`the page failed (${cause instanceof Error ? cause.message : String(cause)}): try again, or reload it`);
      };
      // wgpu panics where a browser throws, and all that is left of a panic is "unreachable".
      const crashInJob = (cause: string): void => (usesGpu ? giveUp(REFUSED) : crash(cause));
      const watch = (): void => {
        if (usesGpu)
          watchdog = setTimeout(
            giveUp,
            1000 * GPU_PATIENCE_SECONDS,
            `the GPU gave no answer for ${GPU_PATIENCE_SECONDS} s`,
          );
      };
      worker.onerror = (event): void => {
        event.preventDefault();
        if (event.message) crashInJob(event.message);
        else crash("its worker did not load");
      };
      port1.onmessage = ({ data }: MessageEvent<Reply>): void => {
        clearTimeout(watchdog);
        if (!("progress" in data) || worker !== this.#worker) port1.close();
        if (worker !== this.#worker) return;
        if ("answer" in data) {
          this.#unanswered.delete(resolve);
          return resolve(JSON.parse(data.answer) as Answer<Job>);
        }
        if ("crash" in data) return crashInJob(data.crash);
        watch();
        onProgress?.(JSON.parse(data.progress) as Jobs[Job]["progress"]);
      };
      (compiled ??= compile()).then((module) => {
        worker.postMessage({ module, request: { job, input } }, [port2]);
        watch();
      }, crash);
    });
  }

  /** Ends the worker, and frees its memory and its GPU. What it was asked is never answered. */
  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.#unanswered.clear();
  }
}
