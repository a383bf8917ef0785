import { gpuKind } from '../models/hosted-model';
import type { Device } from './choices';

interface Hardware {
  gpu?: {
    requestAdapter(options: object): Promise<{ features: { has(name: string): boolean } } | null>;
  };
  deviceMemory?: number;
}

export async function lookAtDevice(): Promise<Device> {
  const { gpu, deviceMemory = 8 } = navigator as Hardware;
  // The adapter that WebLLM asks for. Its f16 records do not declare the feature, so it never checks.
  const adapter = await gpu
    ?.requestAdapter({ powerPreference: 'high-performance' })
    .catch(() => null);
  return {
    gpu: adapter ? ((await gpuKind()) ?? 'software') : 'none',
    f16: adapter?.features.has('shader-f16') ?? false,
    small: deviceMemory < 8 || /Mobi|Android/.test(navigator.userAgent),
  };
}
