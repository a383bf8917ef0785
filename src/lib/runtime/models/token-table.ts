/**
 * A model's token table is two thirds of its weights and needs only a lookup, so it stays outside
 * the runtime. Each row is held as a float32 scale and one int8 for each dimension.
 */

const SCALE_BYTES = 4;

interface TensorEntry {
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
  const { shape, data_offsets } = (JSON.parse(header) as Record<string, TensorEntry>)[name]!;
  const [rows, width] = shape;
  const [start, end] = [dataStart + data_offsets[0], dataStart + data_offsets[1]];

  const table = new Int8Array(rows * (SCALE_BYTES + width));
  const scales = new DataView(table.buffer);
  const row = new Float32Array(width);
  const rowBytes = new Uint8Array(row.buffer);
  for (let index = 0, at = 0; index < rows; index++) {
    rowBytes.set(
      file.subarray(start + index * row.byteLength, start + (index + 1) * row.byteLength),
    );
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

/** The rows of some tokens, end to end. */
export function lookUp(table: Uint8Array, width: number, ids: number[]): Float32Array {
  const view = new DataView(table.buffer, table.byteOffset);
  const rows = new Float32Array(ids.length * width);
  ids.forEach((id, place) => {
    const start = id * (SCALE_BYTES + width);
    const scale = view.getFloat32(start, true);
    for (let column = 0; column < width; column++)
      rows[place * width + column] = view.getInt8(start + SCALE_BYTES + column) * scale;
  });
  return rows;
}
