/** A shelf's calls as JSON, so that the hub can make them for an engine. */
import { fromBase64, toBase64 } from '@exodus/bytes/base64.js';
import { SHELF_METHODS, type Shelf } from './shelf';

function encode(value: unknown): string {
  return JSON.stringify(value ?? null, (_, item: unknown) =>
    item instanceof Uint8Array ? { $bytes: toBase64(item) } : item,
  );
}

function decode(json: string): unknown {
  return JSON.parse(json, (_, item: { $bytes?: unknown } | null) =>
    typeof item?.$bytes === 'string' ? fromBase64(item.$bytes) : item,
  );
}

export function relayedShelf(ask: (method: string, args: string) => Promise<string>): Shelf {
  const methods = SHELF_METHODS.map((method) => [
    method,
    async (...args: unknown[]) => decode(await ask(method, encode(args))),
  ]);
  return Object.fromEntries(methods) as Shelf;
}

export async function answerFor(shelf: Shelf, name: string, args: string): Promise<string> {
  const method = SHELF_METHODS.find((known) => known === name);
  if (!method) throw new Error(`a shelf has no ${name}`);
  return encode(await Reflect.apply(shelf[method], shelf, decode(args) as unknown[]));
}
