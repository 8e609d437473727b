import { findAdapter } from "./adapter.js";
import { byId } from "./dom.js";
import { offerGpu, startFile } from "./file.js";
import { startGpuTest } from "./gpu.js";
import { startTry } from "./try.js";

startTry();
startFile();

const adapter = await findAdapter();
if (adapter) {
  offerGpu(adapter);
  startGpuTest(adapter);
  const kind = adapter.isSoftware
    ? "in software, so files are counted on the CPU unless you choose otherwise"
    : `on ${adapter.name}`;
  byId("webgpu").textContent = `WebGPU runs here ${kind}.`;
} else {
  byId("webgpu").textContent = "This browser offers no WebGPU, so games and files are judged on the CPU.";
  byId("adapter").textContent =
    "There is no adapter to test. Try another browser, or the command: tictally verify --exhaustive.";
}
