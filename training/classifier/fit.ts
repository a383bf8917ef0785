/** Softmax regression by AdaGrad, on the features that the product computes. */
import { softmax, type Weights } from '../../src/lib/shared/classifier';
import { eachFeature, FEATURES_VERSION, type Sort } from '../../src/lib/shared/text-features';
import type { Example } from './lines';

export const DEFAULTS = {
  /** The most features that the file holds. Each takes 4/3 × (4 + labels) bytes. */
  size: 16_000,
  epochs: 12,
  rate: 0.5,
  /** The share of a line's features that each step hides, so that none is relied on alone. */
  dropout: 0.3,
  /** The higher it is, the less a rare feature can learn. */
  caution: 0.01,
  /** How much more readily each sort of feature is relied on. The default is 1. */
  emphasis: {} as Partial<Record<Sort, number>>,
};
export type Settings = typeof DEFAULTS;

interface Row {
  columns: Int32Array;
  values: Float32Array;
  label: number;
  weight: number;
}

interface Model {
  /** By column, then by label. */
  table: Float32Array;
  bias: number[];
}

/** The same data gives the same file. */
export function seededRandom(seed = 1): () => number {
  let state = seed;
  return () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
}

function descend(rows: Row[], width: number, labels: number, settings: Settings): Model {
  const { epochs, rate, dropout, caution } = settings;
  const random = seededRandom();
  const table = new Float32Array(width * labels);
  const squares = new Float32Array(width).fill(caution);
  const bias = Array<number>(labels).fill(0);
  const values: number[] = [];
  for (let epoch = 0; epoch < epochs; epoch++) {
    const order = rows.map((row) => ({ row, key: random() })).sort((a, b) => a.key - b.key);
    for (const { row } of order) {
      const { columns, values: all } = row;
      const scores = [...bias];
      for (let at = 0; at < columns.length; at++) {
        const value = (values[at] = random() < dropout ? 0 : all[at]! / (1 - dropout));
        for (let label = 0; label < labels; label++)
          scores[label]! += table[columns[at]! * labels + label]! * value;
      }
      const errors = softmax(scores).map((p, at) => row.weight * (p - Number(at === row.label)));
      const size = errors.reduce((sum, error) => sum + error * error, 0);
      errors.forEach((error, label) => (bias[label]! -= (0.01 * error) / (epoch + 1)));
      for (let at = 0; at < columns.length; at++) {
        const [column, value] = [columns[at]!, values[at]!];
        if (value === 0) continue;
        const step = (rate * value) / Math.sqrt((squares[column]! += size * value * value));
        for (let label = 0; label < labels; label++)
          table[column * labels + label]! -= step * errors[label]!;
      }
    }
  }
  return { table, bias };
}

/** Trains on all features that occur twice, keeps those that matter most, and trains again. */
export function fit(examples: Example[], given: Partial<Settings> = {}): Weights {
  const settings = { ...DEFAULTS, ...given };
  const labels = [...new Set(examples.map(({ label }) => label))].sort();
  const emphasis = new Map<number, number>();
  const inputs = examples.map(({ text, context }) => {
    const [ids, values] = [[] as number[], [] as number[]];
    eachFeature(text, context, (id, value, sort) => {
      const factor = settings.emphasis[sort] ?? 1;
      emphasis.set(id, factor);
      ids.push(id);
      values.push(value * factor);
    });
    return { ids: Int32Array.from(ids), values: Float32Array.from(values) };
  });
  const counts = new Map<number, number>();
  for (const { ids } of inputs) for (const id of ids) counts.set(id, (counts.get(id) ?? 0) + 1);

  const trainOn = (kept: number[]): Model => {
    const columnOf = new Map(kept.map((id, column) => [id, column]));
    const rows = inputs.map(({ ids, values }, at) => {
      const columns = ids.map((id) => columnOf.get(id) ?? -1);
      return {
        columns: columns.filter((column) => column >= 0),
        values: values.filter((_, place) => columns[place]! >= 0),
        label: labels.indexOf(examples[at]!.label),
        weight: examples[at]!.weight ?? 1,
      };
    });
    const { table, bias } = descend(rows, kept.length, labels.length, settings);
    const factorAt = (at: number): number => emphasis.get(kept[Math.floor(at / labels.length)]!)!;
    return { table: table.map((weight, at) => weight * factorAt(at)), bias };
  };
  const all = [...counts].flatMap(([id, count]) => (count > 1 ? [id] : []));
  const ids = worthiest(all, trainOn(all).table, labels.length, counts, settings.size);

  const { table, bias } = trainOn(ids);
  return { ...packed(ids, table), labels, bias };
}

/** The `size` features that matter most, ascending. `table` has a row of `width` for each of `ids`. */
export function worthiest(
  ids: number[],
  table: Float32Array,
  width: number,
  counts: Map<number, number>,
  size: number,
): number[] {
  return ids
    .map((id, column) => {
      const row = table.subarray(column * width, (column + 1) * width);
      return { id, worth: Math.hypot(...row) * Math.log1p(counts.get(id)!) };
    })
    .sort((a, b) => b.worth - a.worth)
    .slice(0, size)
    .map(({ id }) => id)
    .sort((a, b) => a - b);
}

/** `ids` ascend, and `table` has a row for each. */
export function packed(ids: number[], table: Float32Array): Omit<Weights, 'labels' | 'bias'> {
  const scale = table.reduce((most, weight) => Math.max(most, Math.abs(weight)), 1e-6) / 127;
  const base64 = ({ buffer }: Int8Array | Int32Array): string =>
    Buffer.from(buffer).toString('base64');
  return {
    features: FEATURES_VERSION,
    scale,
    ids: base64(Int32Array.from(ids)),
    rows: base64(Int8Array.from(table, (weight) => Math.round(weight / scale))),
  };
}
