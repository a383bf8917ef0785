import type { Choice } from './choices';

/** Nothing of a back end's code is fetched before this. */
export function spawn({ backend }: Choice): Worker {
  return backend === 'webllm'
    ? new Worker(new URL('./webllm.worker.ts', import.meta.url), { type: 'module' })
    : new Worker(new URL('./decoder.worker.ts', import.meta.url), { type: 'module' });
}
