// The page's end of a worker.

import type { Answer, Jobs, Reply } from "./protocol.js";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Not by streaming, which fails on a host that gives `.wasm` the wrong type. */
async function compile(): Promise<WebAssembly.Module> {
  const response = await fetch(new URL("wasm/tictally_bg.wasm", import.meta.url));
  return WebAssembly.compile(await response.arrayBuffer());
}

export class Client {
  #worker: Worker | undefined;

  async ask<Job extends keyof Jobs>(
    job: Job,
    input: Jobs[Job]["input"],
    onProgress?: (progress: Jobs[Job]["progress"]) => void,
  ): Promise<Answer<Job>> {
    const worker = (this.#worker ??= new Worker(new URL("worker.js", import.meta.url), { type: "module" }));
    const { port1, port2 } = new MessageChannel();
    return new Promise((resolve) => {
      const crash = (cause: unknown): void => {
        if (worker !== this.#worker) return;
        this.stop();
        resolve({
          problem: { message: `the page failed (${String(cause)}): reload it, or use the command`, remedies: [] },
        });
      };
      worker.onerror = (event): void => crash(event.message || "its worker did not load");
      port1.onmessage = ({ data }: MessageEvent<Reply>): void => {
        if (!("progress" in data) || worker !== this.#worker) port1.close();
        if (worker !== this.#worker) return;
        if ("progress" in data) onProgress?.(JSON.parse(data.progress) as Jobs[Job]["progress"]);
        else if ("answer" in data) resolve(JSON.parse(data.answer) as Answer<Job>);
        else crash(data.crash);
      };
      (compiled ??= compile()).then(
        (module) => worker.postMessage({ module, request: { job, input } }, [port2]),
        crash,
      );
    });
  }

  /** Ends the worker, and frees its memory and its GPU. What it was asked is never answered. */
  stop(): void {
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
