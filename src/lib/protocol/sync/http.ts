/** Requests to the endpoint, with every way that they fail put into words. `advice.ts` adds what to do. */
import { MemoraError, messageOf } from '../../shared/errors';
import type { Bytes } from './cipher';

export interface Network {
  fetch(url: string, init: RequestInit): Promise<Response>;
  /** Ends every request. */
  signal?: AbortSignal;
  /** For each request. */
  timeoutMs?: number;
}

export interface Reply {
  status: number;
  headers: Headers;
  body: Bytes;
}

/** Longer than a watch. A slow upload gets more, for its size. */
const TIMEOUT_MS = 120_000;
const SLOWEST_BYTES_PER_MS = 20;
const SPENT =
  /quota|storage.?full|cap.?exceeded|insufficient.?storage|daily|error(?: code)?:? 1027/i;

export const textOf = ({ body }: Reply): string => new TextDecoder().decode(body);

export async function send(
  network: Network,
  url: string,
  init: { method: string; headers: Record<string, string>; body?: Bytes | string },
): Promise<Reply> {
  const limit = new AbortController();
  const abort = (): void => limit.abort(new Error('no answer in time'));
  const { timeoutMs = TIMEOUT_MS } = network;
  const timer = setTimeout(abort, timeoutMs + (init.body?.length ?? 0) / SLOWEST_BYTES_PER_MS);
  network.signal?.addEventListener('abort', abort);
  try {
    network.signal?.throwIfAborted();
    // A redirect would lead to a host that nobody configured.
    const response = await network.fetch(url, {
      ...init,
      redirect: 'manual',
      cache: 'no-store',
      signal: limit.signal,
    });
    const { status, headers } = response;
    return { status, headers, body: new Uint8Array(await response.arrayBuffer()) };
  } catch (error) {
    const { cause } = error as { cause?: { code?: string; message?: string } };
    throw new MemoraError(
      'sync_offline',
      `${new URL(url).host} cannot be reached, or the connection was cut (${cause?.message || cause?.code || messageOf(error)}).`,
    );
  } finally {
    clearTimeout(timer);
    network.signal?.removeEventListener('abort', abort);
  }
}

/** What an unexpected reply means. `detail` is the server's own word for it. */
export function refusal(url: string, reply: Reply, detail = ''): MemoraError {
  const { status } = reply;
  const { host } = new URL(url);
  const said = `${status} ${detail.replace(/[^ -~]/g, '').slice(0, 200)}`.trim();
  const seconds = Number(reply.headers.get('retry-after'));
  const fail = (code: string, message: string): MemoraError =>
    new MemoraError(code, message, seconds > 0 ? { retry_after: seconds } : {});

  if (status === 507 || (status >= 400 && SPENT.test(detail || textOf(reply))))
    return fail(
      'sync_quota',
      `The quota at ${host} is spent (${said}). Free some space, raise the limit or wait for the next day.`,
    );
  if (status === 401 || status === 403 || /ExpiredToken|InvalidToken/.test(detail))
    return fail(
      'sync_denied',
      `${host} refused the credentials (${said}): they are wrong or were revoked.`,
    );
  if (status === 429 || detail === 'SlowDown')
    return fail('sync_throttled', `${host} asks for fewer requests (${said}).`);
  if (status >= 500) return fail('sync_unavailable', `${host} has a fault (${said}).`);
  return fail(
    'sync_wrong_endpoint',
    `${host} did not answer as expected (${said}). Check the address, and for a bucket that it exists and its region.`,
  );
}

/** Runs a few at a time, and keeps the order. */
export async function inParallel<T, R>(items: T[], work: (item: T) => Promise<R>): Promise<R[]> {
  const results: R[] = [];
  for (let start = 0; start < items.length; start += 6)
    results.push(...(await Promise.all(items.slice(start, start + 6).map(work))));
  return results;
}
