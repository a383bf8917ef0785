import type { Network } from '../../src/lib/protocol/sync/http';
import { isLoopback } from '../../src/lib/protocol/sync/setup';

let proxied: Promise<Network['fetch']> | undefined;

/** Node's own fetch ignores the proxy variables. No proxy can reach this machine's loopback. */
export const fetchAsConfigured: Network['fetch'] = async (url, init) => {
  if (isLoopback(new URL(url))) return fetch(url, init);
  proxied ??= import('../hub/undici').then((undici) => {
    const dispatcher = new undici.EnvHttpProxyAgent();
    return (url, init) => undici.fetch(url, { ...(init as object), dispatcher }) as Promise<never>;
  });
  return (await proxied)(url, init);
};
