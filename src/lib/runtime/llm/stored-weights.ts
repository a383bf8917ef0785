/** What this browser holds of a model. WebLLM's own helpers would load the library, and go online. */
import { specOf } from '../../shared/catalog';
import { isCached, uncache } from '../models/files';
import type { Choice } from './choices';

async function webLlmEntries({ id }: Choice): Promise<[Cache, Request][]> {
  const names = (await caches.keys()).filter((name) => name.startsWith('webllm/'));
  const entries = names.map(async (name) => {
    const cache = await caches.open(name);
    const own = (await cache.keys()).filter(({ url }) => url.includes(id.replace(/-MLC$/, '')));
    return own.map((request): [Cache, Request] => [cache, request]);
  });
  return (await Promise.all(entries)).flat();
}

/** For WebLLM, true for a part of a download too. */
export async function isStored(choice: Choice): Promise<boolean> {
  return choice.backend === 'wasm'
    ? isCached(specOf(choice.id)!)
    : (await webLlmEntries(choice)).length > 0;
}

export async function removeStored(choice: Choice): Promise<void> {
  if (choice.backend === 'wasm') return uncache(specOf(choice.id)!);
  for (const [cache, request] of await webLlmEntries(choice)) await cache.delete(request);
}
