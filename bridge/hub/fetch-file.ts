import { createHash } from 'node:crypto';
import { createReadStream, createWriteStream } from 'node:fs';
import { mkdir, readdir, rm, stat } from 'node:fs/promises';
import { basename, dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { messageOf } from '../../src/lib/shared/errors';
import type { ModelFile } from '../../src/lib/shared/catalog';
import { rename } from '../files';
import { isAlive } from '../processes';

const STALL_MS = 60_000;

export async function sha256Of(path: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(createReadStream(path), hash);
  return hash.digest('hex');
}

/** Downloads a file, going on from an earlier attempt, and gives it its name only if its hash is right. */
export async function fetchFile(
  url: string,
  path: string,
  expected: Pick<ModelFile, 'bytes' | 'sha256'>,
  onProgress: (bytes: number) => void,
  signal?: AbortSignal,
): Promise<void> {
  const part = await claimPart(path);
  const held = (await stat(part).catch(() => undefined))?.size ?? 0;
  if (held < expected.bytes) await transfer(url, part, held, expected.bytes, onProgress, signal);
  if ((await sha256Of(part)) !== expected.sha256) {
    await rm(part);
    throw new Error(`${basename(path)} from ${new URL(url).host} has the wrong checksum`);
  }
  rename(part, path);
}

/** Homes share the cache, so each process has its own partial file, and takes over those of the dead. */
async function claimPart(path: string): Promise<string> {
  const prefix = `${basename(path)}.part-`;
  const part = join(dirname(path), prefix + process.pid);
  await mkdir(dirname(path), { recursive: true });
  for (const name of await readdir(dirname(path))) {
    if (name.startsWith(prefix) && !isAlive(Number(name.slice(prefix.length)))) {
      try {
        rename(join(dirname(path), name), part);
      } catch {
        // Another process has taken it over.
      }
    }
  }
  return part;
}

async function transfer(
  url: string,
  part: string,
  held: number,
  total: number,
  onProgress: (bytes: number) => void,
  signal: AbortSignal | undefined,
): Promise<void> {
  // Node's own fetch ignores the proxy variables.
  const { fetch, EnvHttpProxyAgent } = await import('./undici');
  const dispatcher = new EnvHttpProxyAgent({ headersTimeout: 5 * STALL_MS, bodyTimeout: STALL_MS });
  try {
    const headers = { 'accept-encoding': 'identity', ...(held > 0 && { range: `bytes=${held}-` }) };
    const response = await fetch(url, { dispatcher, headers, signal });
    if (!response.ok || !response.body) throw new Error(`status ${response.status}`);
    // A server may ignore the range and start again.
    let received = response.status === 206 ? held : 0;
    await pipeline(
      response.body,
      async function* (chunks: AsyncIterable<Uint8Array>) {
        for await (const chunk of chunks) {
          if (received > total) return;
          yield chunk;
          onProgress((received += chunk.length));
        }
      },
      createWriteStream(part, { flags: received > 0 ? 'a' : 'w' }),
    );
  } catch (error) {
    throw new Error(`${new URL(url).host}: ${messageOf((error as Error).cause ?? error)}`, {
      cause: error,
    });
  } finally {
    await dispatcher.destroy();
  }
}
