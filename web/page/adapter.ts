// What the browser tells of its GPU, which is more than wgpu passes on.

export interface Adapter {
  name: string;
  isSoftware: boolean;
}

export async function findAdapter(): Promise<Adapter | undefined> {
  // The library asks in the same way, and so gets the same adapter.
  const adapter =
    "gpu" in navigator ? await navigator.gpu.requestAdapter({ powerPreference: "high-performance" }) : null;
  if (!adapter) return undefined;
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const name = description || `${vendor} ${architecture}`.trim() || "an unnamed adapter";
  return { name, isSoftware: isFallbackAdapter || /swiftshader|llvmpipe|warp|basic render/i.test(name) };
}
