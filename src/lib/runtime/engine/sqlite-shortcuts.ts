/** A refill runs 100,000 statements, and spent a third of its time in the library's glue. */
import type { Sqlite3Static } from '@sqlite.org/sqlite-wasm';

const SHORT_TEXT = 4_000;
const ID_CHARS = 200;

/** These take and give only numbers, so there is nothing for their wrappers to convert. */
const PLAIN_CALLS = `step reset clear_bindings bind_parameter_count bind_null bind_int bind_double
  column_count column_type column_double`.split(/\s+/);

export function takeShortcuts(sqlite: Sqlite3Static): void {
  const exported = sqlite.wasm.exports as Record<string, unknown>;
  for (const call of PLAIN_CALLS)
    Object.assign(sqlite.capi, { [`sqlite3_${call}`]: exported[`sqlite3_${call}`] });
  bindTextsInPlace(sqlite);
}

/** The library makes a buffer for each text that it binds. */
function bindTextsInPlace({ wasm }: Sqlite3Static): void {
  const encoder = new TextEncoder();
  const usual = wasm.allocCString.bind(wasm);
  const allocCString = (text: string, withLength: boolean): unknown => {
    if (!withLength || text.length > SHORT_TEXT) return usual(text, withLength as true);
    const room = 3 * text.length;
    const start = wasm.alloc(room + 1);
    const heap = wasm.heap8u();
    let written = 0;
    // Most are ids, which are copied before the encoder would have been reached.
    if (text.length <= ID_CHARS)
      while (text.charCodeAt(written) < 0x80) heap[start + written] = text.charCodeAt(written++);
    if (written < text.length)
      ({ written } = encoder.encodeInto(text, heap.subarray(start, start + room)));
    heap[start + written] = 0;
    return [start, written];
  };
  Object.assign(wasm, { allocCString });
}
