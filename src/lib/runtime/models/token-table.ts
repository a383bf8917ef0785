/**
 * A model's token table is two thirds of its weights and needs only a lookup, so it stays outside
 * the runtime. Each row is held as a float32 scale and one int8 for each dimension.
 */

const SCALE_BYTES = 4;
/** About 4 MB. */
const HELD_ROWS = 8_192;

interface TensorEntry {
  dtype: 'F32' | 'BF16';
  shape: [rows: number, width: number];
  data_offsets: [start: number, end: number];
}

/** Cuts a tensor out of a safetensors file. Gives it packed, and the bytes that were around it. */
export function cutTable(
  file: Uint8Array,
  name: string,
): { table: Uint8Array<ArrayBuffer>; rest: Uint8Array } {
  const dataStart = 8 + Number(new DataView(file.buffer, file.byteOffset).getBigUint64(0, true));
  const header = new TextDecoder().decode(file.subarray(8, dataStart));
  const { dtype, shape, data_offsets } = (JSON.parse(header) as Record<string, TensorEntry>)[name]!;
  const [rows, width] = shape;
  const [start, end] = [dataStart + data_offsets[0], dataStart + data_offsets[1]];

  const table = new Int8Array(rows * (SCALE_BYTES + width));
  const scales = new DataView(table.buffer);
  const row = new Float32Array(width);
  const rowBytes = new Uint8Array(row.buffer);
  const size = (end - start) / rows;
  for (let index = 0, at = 0; index < rows; index++) {
    const stored = file.subarray(start + index * size, start + (index + 1) * size);
    if (dtype === 'F32') rowBytes.set(stored);
    // A bfloat16 is the upper half of a float32.
    else
      for (let byte = 0; byte < size; byte++) rowBytes[2 * byte + 2 - (byte % 2)] = stored[byte]!;
    let largest = 0;
    for (let column = 0; column < width; column++)
      largest = Math.max(largest, Math.abs(row[column]!));
    const scale = largest / 127 || 1;
    scales.setFloat32(at, scale, true);
    at += SCALE_BYTES;
    for (let column = 0; column < width; column++)
      table[at++] = Math.floor(row[column]! / scale + 0.5);
  }
  const rest = file.copyWithin(start, end).subarray(0, file.length - (end - start));
  return { table: new Uint8Array(table.buffer), rest };
}

/** A packed table that stays on disk. A store's texts use few of its rows, and those are held. */
export class TokenTable {
  readonly #rows = new Map<number, DataView>();

  constructor(
    private readonly packed: Blob,
    private readonly width: number,
  ) {}

  /** The rows of some tokens, end to end. */
  async lookUp(ids: number[]): Promise<Float32Array> {
    const { width } = this;
    const size = SCALE_BYTES + width;
    const rows = new Map(ids.map((id) => [id, this.#rows.get(id)]));
    const absent = [...rows.keys()].filter((id) => !rows.get(id));
    const slices = absent.map((id) => this.packed.slice(id * size, (id + 1) * size));
    if (absent.length > 0) {
      const bytes = await new Blob(slices).arrayBuffer();
      absent.forEach((id, place) => rows.set(id, new DataView(bytes, place * size, size)));
    }
    if (this.#rows.size > HELD_ROWS) this.#rows.clear();

    const values = new Float32Array(ids.length * width);
    ids.forEach((id, place) => {
      const row = rows.get(id)!;
      const scale = row.getFloat32(0, true);
      for (let column = 0; column < width; column++)
        values[place * width + column] = row.getInt8(SCALE_BYTES + column) * scale;
      this.#rows.set(id, row);
    });
    return values;
  }
}
