/** Where the endpoint is kept and how it is reached: through the hub, or without one directly. */
import { del, get, set } from 'idb-keyval';
import { MemoraError, messageOf, type Failure } from '../../shared/errors';
import { CHAT_PATH, withKeyOf, type Endpoint } from '../../protocol/endpoint';

export type Send = (path: string, init?: RequestInit) => Promise<Response>;

export interface EndpointAccess {
  read(): Promise<Endpoint | undefined>;
  write(endpoint: Endpoint | undefined): Promise<void>;
  /** To a path below the endpoint's address. */
  send: Send;
}

const KEY = 'chat-endpoint';

/** Calls a chat route of the hub, and throws the hub's own failures. */
export function hubRoutes(bearer: () => Promise<string>): Send {
  return async (path, init) => {
    const headers = { authorization: `Bearer ${await bearer()}` };
    const response = await fetch(CHAT_PATH + path, { ...init, headers });
    if (response.ok || response.headers.has('x-endpoint-status')) return response;
    throw MemoraError.from((await response.json()) as Failure);
  };
}

export function throughHub(hub: Send): EndpointAccess {
  return {
    read: async () => ((await (await hub('endpoint')).json()) as { endpoint?: Endpoint }).endpoint,
    write: async (endpoint) =>
      void (await hub(
        'endpoint',
        endpoint ? { method: 'PUT', body: JSON.stringify(endpoint) } : { method: 'DELETE' },
      )),
    send: (path, init) => hub(`v1${path}`, init),
  };
}

const read = async (): Promise<Endpoint | undefined> =>
  (await get<{ endpoint: Endpoint }>(KEY))?.endpoint;

export const DIRECTLY: EndpointAccess = {
  read,
  write: async (endpoint) =>
    endpoint ? set(KEY, { v: 1, endpoint: withKeyOf(await read(), endpoint) }) : del(KEY),
  async send(path, init) {
    const { url, key } = (await read()) ?? {};
    if (!url) throw new MemoraError('no_endpoint', 'No endpoint is set. Add one in the settings.');
    const headers = {
      'content-type': 'application/json',
      ...(key && { authorization: `Bearer ${key}` }),
    };
    return fetch(url + path, { ...init, headers, redirect: 'error' }).catch((error: unknown) => {
      throw new MemoraError(
        'endpoint_down',
        `${url} could not be reached (${messageOf(error)}). Check that its server runs, and that it allows this site (CORS).`,
      );
    });
  },
};
