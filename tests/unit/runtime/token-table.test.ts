import { expect, test } from 'vitest';
import { cutTable, lookUp } from '../../../src/lib/runtime/models/token-table';

test('the table is cut from the file, and its rows come back to within half a step', () => {
  const rows = [1.27, -0.5, 0.004, 0, 0, 0, -254, 100, 2];
  const header = Buffer.from(JSON.stringify({ words: { shape: [3, 3], data_offsets: [4, 40] } }));
  const size = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);
  const data = Buffer.from(Float32Array.of(7, ...rows, 8).buffer);

  const { table, rest } = cutTable(new Uint8Array(Buffer.concat([size, header, data])), 'words');

  expect(Buffer.from(rest)).toEqual(
    Buffer.concat([size, header, Buffer.from(Float32Array.of(7, 8).buffer)]),
  );
  const found = [...lookUp(table, 3, [2, 1, 0])].map((value) => Number(value.toFixed(4)));
  expect(found).toEqual([-254, 100, 2, 0, 0, 0, 1.27, -0.5, 0]);
});
