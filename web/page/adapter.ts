// What the browser tells of its GPU, which is more than wgpu passes on.

export interface Adapter {
  name: string;
  isSoftware: boolean;
}

const PATIENCE_SECONDS = 10;

/** The adapter, or why there is none. */
export function findAdapter(): Promise<Adapter | string> {
  return new Promise((resolve) => {
    setTimeout(resolve, 1000 * PATIENCE_SECONDS, `This browser named no GPU within ${PATIENCE_SECONDS} s.`);
    ask().then(resolve, () => resolve("This browser failed when it was asked for a GPU."));
  });
}

async function ask(): Promise<Adapter | string> {
  // The library asks in the same way, and so gets the same adapter.
  const adapter =
    "gpu" in navigator ? await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }) : null;
  if (!adapter) return "This browser offers no WebGPU, so there is no adapter to test.";
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const name = description || `${vendor} ${architecture}`.trim() || "an unnamed adapter";
  return { name, isSoftware: isFallbackAdapter || /swiftshader|llvmpipe|warp|basic render/i.test(name) };
}
