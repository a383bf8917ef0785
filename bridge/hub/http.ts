import { createHash } from 'node:crypto';
import { createReadStream, readFileSync } from 'node:fs';
import {
  createServer,
  type IncomingMessage,
  type RequestListener,
  type Server,
  type ServerResponse,
} from 'node:http';
import { join } from 'node:path';
import { pipeline } from 'node:stream';
import sirv from 'sirv';
import { WebSocketServer, type WebSocket } from 'ws';
import { CATALOG, LANGUAGE_CATALOG, pathOf } from '../../src/lib/shared/catalog';
import { MAX_MESSAGE_BYTES, MODELS_PATH, SOCKET_PATH } from '../../src/lib/protocol/messages';
import type { Config } from '../config';
import { codeOf } from '../files';
import { APP_DIR } from '../installation';
import { chatRoutes } from './chat-routes';
import { hasFile, modelFilePath } from './downloads';
import type { Gate } from './gate';

/** The only workers that may reach other hosts. A worker has the policy of its own script. */
const WORKER_HOSTS: Record<string, string> = {
  // Weights, the hosts that they are redirected to, and the compiled model. It starts only after consent.
  webllm:
    'data: https://huggingface.co https://*.huggingface.co https://*.hf.co https://raw.githubusercontent.com',
  // It is cached before any sync endpoint is known, and is only ever given ciphertext.
  courier: 'https: http://localhost:* http://127.0.0.1:*',
};

/** Listens on both loopback addresses, since `localhost` may mean either. Throws if one is taken. */
export async function listen(
  config: Config,
  gate: Gate,
  onSocket: (socket: WebSocket) => void,
): Promise<Server[]> {
  const onRequest = requestListener(config, gate);
  const sockets = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES });
  const servers: Server[] = [];
  for (const address of ['127.0.0.1', '::1']) {
    const server = createServer(onRequest).on('upgrade', (request, stream, head) => {
      stream.on('error', () => stream.destroy());
      const status = isForeign(request, config)
        ? '403 Forbidden'
        : request.url === SOCKET_PATH
          ? null
          : '404 Not Found';
      if (status)
        stream.end(`HTTP/1.1 ${status}\r\nConnection: close\r\nContent-Length: 0\r\n\r\n`);
      else
        sockets.handleUpgrade(request, stream, head, (socket) =>
          onSocket(socket.on('error', () => socket.terminate())),
        );
    });
    try {
      await new Promise<void>((resolve, reject) =>
        server.once('error', reject).listen(config.port, address, resolve),
      );
      servers.push(server);
    } catch (error) {
      const noIpv6 =
        address === '::1' && ['EADDRNOTAVAIL', 'EAFNOSUPPORT'].includes(codeOf(error) ?? '');
      if (!noIpv6) throw error;
    }
  }
  return servers;
}

/** A page that has rebound its own name to this address still sends that name as its Host. */
function isForeign({ headers }: IncomingMessage, { port, url }: Config): boolean {
  const hosts = ['localhost', '127.0.0.1', '[::1]'].map((name) => `${name}:${port}`);
  return (
    !hosts.includes(headers.host?.toLowerCase() ?? '') ||
    (headers.origin !== undefined && headers.origin !== url)
  );
}

function requestListener(config: Config, gate: Gate): RequestListener {
  // Without this mark the app takes itself for a device without a bridge.
  const page = readFileSync(join(APP_DIR, 'index.html'), 'utf8').replace(
    '</title>',
    '</title><meta name="memora-hub" />',
  );
  const headers = securityHeaders(page, config);
  // It knows the app's files from the start and serves nothing else, so no path can leave the folder.
  const app = sirv(APP_DIR, {
    setHeaders: (response, path) =>
      response.setHeader(
        'cache-control',
        path.startsWith('/_app/immutable/') ? 'max-age=31536000, immutable' : 'no-cache',
      ),
  });

  const chat = chatRoutes(config, gate);

  return (request, response) => {
    const path = request.url?.split('?')[0] ?? '/';
    if (isForeign(request, config))
      return say(response, 403, `Memora answers only at ${config.url}.`);
    if (chat(path, request, response)) return;
    if (request.method !== 'GET' && request.method !== 'HEAD')
      return say(response, 405, 'Only GET and HEAD.');
    if (!request.headers.host?.toLowerCase().startsWith('localhost:')) {
      // A browser keeps separate storage for each name, so there must be only one.
      return void response
        .writeHead(308, { location: config.url + (path.startsWith('/') ? request.url : '/') })
        .end();
    }
    response.setHeaders(headers);
    widenForWorker(path, response);
    if (path.startsWith(MODELS_PATH)) {
      if (!gate.admitsRequest(request.headers.authorization))
        return say(response, 401, 'This route needs the token.');
      return sendModelFile(path.slice(MODELS_PATH.length), config, response);
    }
    const sendPage = (): void =>
      void response
        .writeHead(200, { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-cache' })
        .end(page);
    if (/^\/(index(\.html)?\/?)?$/.test(path)) return sendPage();
    app(request, response, () =>
      /[.%\\]/.test(path) ? say(response, 404, 'Not found.') : sendPage(),
    );
  };
}

/** Serves only the files that the catalog names. */
function sendModelFile(path: string, { models }: Config, response: ServerResponse): void {
  for (const spec of [...CATALOG, ...LANGUAGE_CATALOG]) {
    const file = spec.files.find((candidate) => pathOf(spec, candidate) === path);
    if (!file || !hasFile(models, spec, file)) continue;
    response.writeHead(200, {
      'content-type': 'application/octet-stream',
      'content-length': file.bytes,
      'cache-control': 'no-store',
    });
    return void pipeline(
      createReadStream(modelFilePath(models, spec, file), { highWaterMark: 1 << 20 }),
      response,
      () => undefined,
    );
  }
  say(response, 404, 'No such model file has been downloaded.');
}

function securityHeaders(page: string, { port }: Config): Map<string, string> {
  const inlineScripts = [...page.matchAll(/<script>([^]*?)<\/script>/g)].map(
    ([, script]) => `'sha256-${createHash('sha256').update(script!).digest('base64')}'`,
  );
  // Models come through the hub, so the app needs no other host at all.
  const policy = [
    `default-src 'none'`,
    `script-src 'self' 'wasm-unsafe-eval' ${inlineScripts.join(' ')}`,
    `worker-src 'self'`,
    `connect-src 'self' ws://localhost:${port}`,
    `style-src 'self'`,
    `style-src-attr 'unsafe-inline'`,
    `img-src 'self' data: blob:`,
    `font-src 'self'`,
    `manifest-src 'self'`,
    `base-uri 'none'`,
    `form-action 'none'`,
    `frame-ancestors 'none'`,
  ];
  return new Map([
    ['content-security-policy', policy.join('; ')],
    // These two allow WASM threads.
    ['cross-origin-opener-policy', 'same-origin'],
    ['cross-origin-embedder-policy', 'require-corp'],
    ['cross-origin-resource-policy', 'same-origin'],
    ['x-content-type-options', 'nosniff'],
    ['referrer-policy', 'no-referrer'],
  ]);
}

function widenForWorker(path: string, response: ServerResponse): void {
  const name = /^\/_app\/immutable\/workers\/(\w+)\.worker-[\w-]+\.js$/.exec(path)?.[1] ?? '';
  if (!Object.hasOwn(WORKER_HOSTS, name)) return;
  response.setHeader(
    'content-security-policy',
    `default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src ${WORKER_HOSTS[name]}`,
  );
}

function say(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { 'content-type': 'text/plain; charset=utf-8' }).end(`${text}\n`);
}
