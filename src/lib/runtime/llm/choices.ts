/** The models that run in the browser, and which of them suits this device. */
import { sizeOf, specOf } from '../../shared/catalog';

export interface Choice {
  /** WebLLM's id, or that of the catalog. */
  id: string;
  name: string;
  backend: 'webllm' | 'wasm';
  /** For WebLLM, an estimate from the number of parameters. */
  downloadBytes: number;
  /** Of the GPU for WebLLM, as its records state it. */
  memoryBytes: number;
  context: number;
  /** Whether it is second judge unless the user says otherwise. */
  judges: boolean;
  about: string;
}

export interface Device {
  gpu: 'hardware' | 'software' | 'none';
  f16: boolean;
  /** Little memory, or a phone. */
  small: boolean;
}

const MB = 1_000_000;

const WEBLLM = [
  {
    name: 'Qwen3-1.7B',
    download: 970,
    f16: 2_037,
    f32: 2_635,
    judges: true,
    about: 'Good in English and German.',
  },
  {
    name: 'Qwen3-4B',
    download: 2_270,
    f16: 3_432,
    f32: 4_328,
    judges: true,
    about: 'The best answers, for a strong GPU.',
  },
  {
    name: 'Llama-3.2-1B-Instruct',
    download: 700,
    f16: 879,
    f32: 1_129,
    judges: false,
    about: 'For little memory.',
  },
];

const WASM = [
  {
    id: 'smollm2-360m',
    name: 'SmolLM2-360M-Instruct',
    memory: 2_600,
    about: 'Needs no GPU. Slow, and English only.',
  },
  {
    id: 'smollm2-135m',
    name: 'SmolLM2-135M-Instruct',
    memory: 1_200,
    about: 'Needs no GPU. The smallest, and often wrong.',
  },
];

/** The default comes first. */
export function choicesFor({ gpu, f16, small }: Device): Choice[] {
  const onGpu = WEBLLM.map(({ name, download, judges, about, ...memory }): Choice => ({
    id: `${name}-q4${f16 ? 'f16' : 'f32'}_1-MLC`,
    name,
    backend: 'webllm',
    downloadBytes: download * MB,
    memoryBytes: (f16 ? memory.f16 : memory.f32) * MB,
    context: 4_096,
    judges,
    about: gpu === 'software' ? 'Very slow here, as this browser only emulates a GPU.' : about,
  }));
  const onCpu = WASM.map(({ memory, ...model }): Choice => ({
    ...model,
    backend: 'wasm',
    downloadBytes: sizeOf(specOf(model.id)!),
    memoryBytes: memory * MB,
    context: 1_536,
    judges: false,
  }));
  if (small) for (const list of [onGpu, onCpu]) list.sort((a, b) => a.memoryBytes - b.memoryBytes);
  return gpu === 'hardware' ? [...onGpu, ...onCpu] : [...onCpu, ...(gpu === 'none' ? [] : onGpu)];
}
