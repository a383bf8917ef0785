import { expect, test } from 'vitest';
import { cutTable, TokenTable } from '../../../src/lib/runtime/models/token-table';

const encoded = (dtype: string, values: number[]): Buffer => {
  const full = Float32Array.from(values).buffer;
  return Buffer.from(
    dtype === 'F32' ? full : new Uint16Array(full).filter((_, at) => at % 2).buffer,
  );
};

test.each(['F32', 'BF16'])(
  'a table of %s is cut from the file, and its rows come back to within half a step',
  async (dtype) => {
    const [before, rows, after] = [[7], [31.75, -12.5, 0.1, 0, 0, 0, -254, 100, 2], [8]].map(
      (values) => encoded(dtype, values),
    );
    const data_offsets = [before.length, before.length + rows.length];
    const header = Buffer.from(JSON.stringify({ words: { dtype, shape: [3, 3], data_offsets } }));
    const size = Buffer.from(BigUint64Array.of(BigInt(header.length)).buffer);

    const file = new Uint8Array(Buffer.concat([size, header, before, rows, after]));
    const { table, rest } = cutTable(file, 'words');

    expect(Buffer.from(rest)).toEqual(Buffer.concat([size, header, before, after]));
    const words = new TokenTable(new Blob([table]), 3);
    expect([...(await words.lookUp([2, 2]))]).toEqual([-254, 100, 2, -254, 100, 2]);
    expect([...(await words.lookUp([0, 2, 1]))]).toEqual([31.75, -12.5, 0, -254, 100, 2, 0, 0, 0]);
  },
);
