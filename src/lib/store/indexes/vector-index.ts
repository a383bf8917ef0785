/** Both embedders on offer give this many dimensions. */
export const DIMENSIONS = 384;

/** A packed passage: its scale as a little-endian float32, then one int8 for each dimension. */
export const PACKED_BYTES = 4 + DIMENSIONS;

const QUERY_BYTES = 2 * DIMENSIONS;
const PAGE_BYTES = 65_536;

type Scan = (query: number, vectors: number, count: number, size: number, out: number) => void;

export function pack(vectors: Float32Array[]): Uint8Array {
  const packed = new Uint8Array(vectors.length * PACKED_BYTES);
  const view = new DataView(packed.buffer);
  vectors.forEach((vector, index) => {
    const scale = scaleOf(vector, 127);
    view.setFloat32(index * PACKED_BYTES, scale, true);
    packed.set(
      Int8Array.from(vector, (value) => Math.round(value / scale)),
      index * PACKED_BYTES + 4,
    );
  });
  return packed;
}

export function unpack(packed: Uint8Array): Float32Array[] {
  const view = new DataView(packed.buffer, packed.byteOffset);
  return Array.from({ length: packed.length / PACKED_BYTES }, (_, index) => {
    const start = index * PACKED_BYTES;
    const scale = view.getFloat32(start, true);
    return Float32Array.from(
      { length: DIMENSIONS },
      (_, at) => view.getInt8(start + 4 + at) * scale,
    );
  });
}

export function cosine(a: Float32Array, b: Float32Array): number {
  return a.reduce((sum, value, index) => sum + value * b[index]!, 0);
}

function scaleOf(vector: Float32Array, largest: number): number {
  return vector.reduce((max, value) => Math.max(max, Math.abs(value)), 0) / largest || 1;
}

/** One model's vectors in WASM memory, scanned whole for each query. */
export class VectorIndex {
  readonly #memory = new WebAssembly.Memory({ initial: 1 });
  readonly #scan: Scan;
  readonly #textIds: number[] = [];
  readonly #scales: number[] = [];
  readonly #firstSlots = new Map<number, number>();
  #highestText = 0;

  constructor(kernel: WebAssembly.Module) {
    const instance = new WebAssembly.Instance(kernel, { host: { memory: this.#memory } });
    this.#scan = instance.exports.scan as Scan;
  }

  add(textId: number, packed: Uint8Array): void {
    const view = new DataView(packed.buffer, packed.byteOffset);
    this.#firstSlots.set(textId, this.#textIds.length);
    for (let start = 0; start < packed.length; start += PACKED_BYTES) {
      const slot = this.#textIds.push(textId) - 1;
      this.#scales.push(view.getFloat32(start, true));
      const needed = QUERY_BYTES + (slot + 1) * (DIMENSIONS + 4);
      if (needed > this.#memory.buffer.byteLength)
        this.#memory.grow(Math.ceil(needed / 4 / PAGE_BYTES));
      new Uint8Array(this.#memory.buffer).set(
        packed.subarray(start + 4, start + PACKED_BYTES),
        QUERY_BYTES + slot * DIMENSIONS,
      );
    }
    this.#highestText = Math.max(this.#highestText, textId);
  }

  /** The cosine of two texts' first passages, or 0 if one has no vector. */
  between(textA: number, textB: number): number {
    const [a, b] = [this.#firstSlots.get(textA), this.#firstSlots.get(textB)];
    if (a === undefined || b === undefined) return 0;
    const values = new Int8Array(this.#memory.buffer, QUERY_BYTES);
    let sum = 0;
    for (let at = 0; at < DIMENSIONS; at++)
      sum += values[a * DIMENSIONS + at]! * values[b * DIMENSIONS + at]!;
    return sum * this.#scales[a]! * this.#scales[b]!;
  }

  /** The cosine of each text's best passage, by text id. NaN, or past the end, means no vector. */
  similarities(query: Float32Array): Float32Array {
    const count = this.#textIds.length;
    const out = QUERY_BYTES + count * DIMENSIONS;
    // 384 products of 127 and 32,767 just fit an int32.
    const queryScale = scaleOf(query, 32_767);
    new Int16Array(this.#memory.buffer).set(query.map((value) => Math.round(value / queryScale)));
    this.#scan(0, QUERY_BYTES, count, DIMENSIONS, out);

    const products = new Int32Array(this.#memory.buffer, out, count);
    const best = new Float32Array(this.#highestText + 1).fill(NaN);
    for (let slot = 0; slot < count; slot++) {
      const score = Math.min(1, products[slot]! * this.#scales[slot]! * queryScale);
      const textId = this.#textIds[slot]!;
      if (!(best[textId]! >= score)) best[textId] = score;
    }
    return best;
  }
}
