/** Trains a net with one hidden layer on sets of hashed features, by AdaGrad. */
import type { Net } from '../../src/lib/text/secrets/net';
import { packed, seededRandom, worthiest } from '../classifier/fit';

export interface Row {
  features: number[];
  isSecret: boolean;
}

const SETTINGS = {
  /** The most features that the file holds. */
  size: 16_000,
  /** Several small nets are joined, which evens out their luck. */
  members: 4,
  units: 4,
  epochs: 10,
  rate: 0.05,
  /** The share of a row's features that each step hides, so that none is relied on alone. */
  dropout: 0.25,
};

interface Input {
  columns: Int32Array;
  isSecret: boolean;
}

/** The table's last row is the bias. Half of the units speak for a secret, and half against. */
function descend(inputs: Input[], width: number, seed: number): Float32Array {
  const { units, epochs, rate, dropout } = SETTINGS;
  const random = seededRandom(seed);
  const table = Float32Array.from({ length: (width + 1) * units }, () => 0.02 * (random() - 0.5));
  const squares = new Float32Array(width + 1).fill(0.3);
  const sums = new Float32Array(units);
  const order = [...inputs];
  for (let epoch = 0; epoch < epochs; epoch++) {
    for (let left = order.length; left > 0; left--) {
      const drawn = Math.floor(random() * left);
      const input = order[drawn]!;
      [order[drawn], order[left - 1]] = [order[left - 1]!, input];
      const shown = [width];
      for (const column of input.columns) if (random() >= dropout) shown.push(column);
      sums.fill(0);
      for (const column of shown)
        for (let unit = 0; unit < units; unit++) sums[unit]! += table[column * units + unit]!;
      const score = sums.reduce((sum, own, unit) => sum + signOf(unit) * Math.max(0, own), 0);
      const error = 1 / (1 + Math.exp(-score)) - Number(input.isSecret);
      if (Math.abs(error) < 1e-3) continue;
      for (const column of shown) {
        const step = (rate * error) / Math.sqrt((squares[column]! += error * error));
        for (let unit = 0; unit < units; unit++)
          if (sums[unit]! > 0) table[column * units + unit]! -= step * signOf(unit);
      }
    }
  }
  return table.map((weight, at) => (at < width * units ? weight * (1 - dropout) : weight));
}

const signOf = (unit: number): number => (unit % 2 === 0 ? 1 : -1);

/** Trains on all features, keeps those that matter most, and trains again. */
export function fit(rows: Row[]): Net {
  const { units, members, size } = SETTINGS;
  const inputsOf = (ids: number[]): Input[] => {
    const columnOf = new Map(ids.map((id, column) => [id, column]));
    return rows.map(({ features, isSecret }) => ({
      columns: Int32Array.from(features.flatMap((id) => columnOf.get(id) ?? [])),
      isSecret,
    }));
  };
  const counts = new Map<number, number>();
  for (const { features } of rows)
    for (const id of features) counts.set(id, (counts.get(id) ?? 0) + 1);
  const all = [...counts].flatMap(([id, count]) => (count > 2 ? id : []));
  const first = descend(inputsOf(all), all.length, members + 1);
  const ids = worthiest(all, first, units, counts, size);

  const inputs = inputsOf(ids);
  const tables = Array.from({ length: members }, (_, member) =>
    descend(inputs, ids.length, member + 1),
  );
  const rowAt = (column: number): number[] =>
    tables.flatMap((table) => [...table.subarray(column * units, (column + 1) * units)]);
  const bias = rowAt(ids.length);
  return {
    ...packed(ids, Float32Array.from(ids.flatMap((_, column) => rowAt(column)))),
    labels: bias.map((_, unit) => String(unit)),
    bias,
    outputs: bias.map((_, unit) => signOf(unit) / members),
  };
}
