/**
 * What chat needs of the hub: the download of a WASM model, and a way to the user's endpoint. With
 * the endpoint behind the hub, the page needs no other host, its key stays out of the browser, and
 * the headless engine can reach it too.
 */
import { rm } from 'node:fs/promises';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { invalid, MemoraError, messageOf, toFailure } from '../../src/lib/shared/errors';
import { Mutex } from '../../src/lib/shared/mutex';
import {
  CHAT_PATH,
  checkEndpoint,
  isRemote,
  withKeyOf,
  type Endpoint,
} from '../../src/lib/protocol/endpoint';
import { LANGUAGE_CATALOG, type ModelSpec } from '../../src/lib/shared/catalog';
import { parseObject } from '../../src/lib/protocol/handshake';
import type { Config } from '../config';
import { readState, replaceFile } from '../files';
import { damagedFiles, fetchModel, modelFilePath } from './downloads';
import type { Gate } from './gate';

const MAX_BODY_BYTES = 4_000_000;
const REPORT_MS = 200;

type Handler = (path: string, request: IncomingMessage, response: ServerResponse) => boolean;

/** The handler says whether the request was one of its own. */
export function chatRoutes({ home, models }: Config, gate: Gate): Handler {
  const file = join(home, 'chat.json');
  const downloading = new Mutex();
  // The app goes back to it when a new address does not answer, and does not know its key.
  let replaced: Endpoint | undefined;
  const stored = (): Endpoint | undefined => readState<{ endpoint: Endpoint }>(file).endpoint;
  const store = (endpoint?: Endpoint): void =>
    replaceFile(file, JSON.stringify({ v: 1, endpoint }, null, 2));

  async function serve(
    route: string,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<unknown> {
    const gone = new AbortController();
    response.on('close', () => gone.abort());
    const spec = LANGUAGE_CATALOG.find(({ id }) => route.endsWith(` weights/${id}`));
    if (spec && request.method === 'POST')
      return downloading.run(() => download(models, spec, response, gone.signal));
    if (spec && request.method === 'DELETE') {
      const folder = dirname(modelFilePath(models, spec, spec.files[0]!));
      await downloading.run(() => rm(folder, { recursive: true, force: true }));
      return send(response, 200, {});
    }
    if (route === 'GET v1/models' || route === 'POST v1/chat/completions')
      return forward(stored(), route.split(' v1')[1]!, request, response, gone.signal);
    if (route === 'PUT endpoint') {
      const next = checkEndpoint(parseObject(await bodyOf(request)));
      const before = stored();
      store(withKeyOf(replaced, withKeyOf(before, next)));
      replaced = before;
    } else if (route === 'DELETE endpoint') store((replaced = undefined));
    else if (route !== 'GET endpoint')
      return send(response, 404, { error: 'not_found', message: 'No such route.' });
    const endpoint = stored();
    return send(response, 200, { endpoint: endpoint && { ...endpoint, key: undefined } });
  }

  return (path, request, response) => {
    if (!path.startsWith(CHAT_PATH)) return false;
    response.setHeader('cache-control', 'no-store').setHeader('x-content-type-options', 'nosniff');
    if (!gate.admitsRequest(request.headers.authorization))
      send(response, 401, { error: 'refused', message: 'This route needs the token.' });
    else
      serve(`${request.method} ${path.slice(CHAT_PATH.length)}`, request, response).catch(
        (error: unknown) =>
          response.headersSent ? response.destroy() : send(response, 400, toFailure(error)),
      );
    return true;
  };
}

function send(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}

async function bodyOf(request: IncomingMessage): Promise<string> {
  let body = '';
  for await (const chunk of request.setEncoding('utf8')) {
    body += chunk as string;
    if (body.length > MAX_BODY_BYTES) throw invalid('body', 'is too long.');
  }
  return body;
}

/** Reports in server-sent events. It stops when the page stops listening, and a later one goes on from there. */
async function download(
  dir: string,
  spec: ModelSpec,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  const say = (data: object): void => void response.write(`data: ${JSON.stringify(data)}\n\n`);
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  let reportedAt = 0;
  const progress = (received: number): void => {
    if (Date.now() - reportedAt < REPORT_MS) return;
    reportedAt = Date.now();
    say({ received });
  };
  try {
    for (const path of await damagedFiles(dir, spec)) await rm(path);
    await fetchModel(dir, spec, progress, signal);
    say({ done: true });
  } catch (error) {
    say({ problem: messageOf(error) });
  }
  response.end();
}

async function forward(
  endpoint: Endpoint | undefined,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
  signal: AbortSignal,
): Promise<void> {
  if (!endpoint)
    throw new MemoraError('no_endpoint', 'No endpoint is set. Add one in the settings.');
  const { fetch, EnvHttpProxyAgent } = await import('./undici');
  // Text for a server on this machine must not go by way of a proxy.
  const dispatcher = new EnvHttpProxyAgent(isRemote(endpoint.url) ? {} : { noProxy: '*' });
  try {
    const upstream = await fetch(endpoint.url + path, {
      method: request.method,
      body: request.method === 'POST' ? await bodyOf(request) : undefined,
      headers: {
        'content-type': 'application/json',
        ...(endpoint.key && { authorization: `Bearer ${endpoint.key}` }),
      },
      // The user agreed to this address, and to no other.
      redirect: 'error',
      dispatcher,
      signal,
    }).catch((error: Error & { cause?: { code?: string } }) => {
      const cause = error.cause?.code ?? messageOf(error.cause ?? error);
      throw new MemoraError(
        'endpoint_down',
        `${endpoint.url} could not be reached (${cause}). Check that its server runs.`,
      );
    });
    response.writeHead(upstream.ok ? 200 : 502, {
      'content-type': 'text/plain; charset=utf-8',
      'x-endpoint-status': upstream.status,
    });
    await pipeline(upstream.body ?? [], response);
  } finally {
    await dispatcher.destroy();
  }
}
