// Runs the WebAssembly module, away from the page's thread.

import { Bytes } from "./bytes.js";
import type { Reply, Request } from "./protocol.js";
import start, { count, judge, sniff, testGpu } from "./wasm/tictally.js";

async function run({ job, input }: Request, tell: (progress: string) => void): Promise<string> {
  switch (job) {
    case "judge":
      return judge(input.text, JSON.stringify(input.settings));
    case "sniff":
      return sniff(input.file.name, new Bytes(input.file), JSON.stringify(input.settings));
    case "count":
      return count(input.file.name, new Bytes(input.file), JSON.stringify(input.settings), input.onGpu, tell);
    case "testGpu":
      return testGpu(tell);
  }
}

onmessage = async ({ data, ports }: MessageEvent<{ module: WebAssembly.Module; request: Request }>): Promise<void> => {
  const reply = (message: Reply): void => ports[0]?.postMessage(message);
  try {
    await start({ module_or_path: data.module });
    reply({ answer: await run(data.request, (progress) => reply({ progress })) });
  } catch (error) {
    reply({ crash: error instanceof Error ? error.message : String(error) });
  }
};
