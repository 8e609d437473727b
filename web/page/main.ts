import { findAdapter } from "./adapter.js";
import { byId } from "./dom.js";
import { offerGpu, startFile } from "./file.js";
import { startGpuTest } from "./gpu.js";
import { startTry } from "./try.js";

startTry();
startFile();

const adapter = await findAdapter();
if (typeof adapter === "string") {
  byId("adapter").textContent = `${adapter} Games and files are judged on the CPU all the same.`;
} else {
  offerGpu();
  startGpuTest(adapter);
}
