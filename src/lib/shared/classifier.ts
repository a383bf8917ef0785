/** A linear classifier of short texts. training/README.md says how to train one. */
import { eachFeature, FEATURES_VERSION } from './text-features';

/** A `*.weights.json`, as `training/classifier` writes it. */
export interface Weights {
  features: number;
  labels: string[];
  bias: number[];
  /** What one step of a weight is worth. */
  scale: number;
  /** In base64: the features' ids in ascending order, as 32 bits each, little-endian. */
  ids: string;
  /** In base64: for each id, a signed byte for each label. */
  rows: string;
}

export type Probabilities<Label extends string> = Record<Label, number>;

/** `context` is a second text that the lines were trained with, such as the message before. */
export type Classifier<Label extends string> = (
  text: string,
  context?: string,
) => Probabilities<Label>;

export function softmax(scores: number[]): number[] {
  const top = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - top));
  const sum = powers.reduce((total, power) => total + power);
  return powers.map((power) => power / sum);
}

function decoded(base64: string): ArrayBuffer {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes.buffer;
}

/** The ids are hashes, and so spread evenly: their first 16 bits lead to within a step of each. */
function indexOf(ids: Int32Array): (id: number) => number {
  const starts = new Int32Array(0x10000).fill(ids.length);
  for (let at = ids.length - 1; at >= 0; at--) starts[ids[at]! >>> 16] = at;
  return (id) => {
    for (let at = starts[id >>> 16]!; at < ids.length && ids[at]! <= id; at++)
      if (ids[at] === id) return at;
    return -1;
  };
}

/** Adds a feature's weights, `value` times, to a score for each label. */
export type Adder = (scores: number[], id: number, value: number) => void;

/** The weights are decoded on the first call. */
export function createAdder(weights: Weights): Adder {
  const { labels, scale } = weights;
  let table: { placeOf: (id: number) => number; rows: Int8Array } | undefined;
  return (scores, id, value) => {
    const { placeOf, rows } = (table ??= {
      placeOf: indexOf(new Int32Array(decoded(weights.ids))),
      rows: new Int8Array(decoded(weights.rows)),
    });
    const row = placeOf(id) * labels.length;
    if (row < 0) return;
    for (let label = 0; label < labels.length; label++)
      scores[label]! += rows[row + label]! * scale * value;
  };
}

export function createClassifier<Label extends string>(weights: Weights): Classifier<Label> {
  const { labels, bias } = weights;
  if (weights.features !== FEATURES_VERSION)
    throw new Error(`The classifier of ${labels.join(', ')} has old features. Train it again.`);
  const add = createAdder(weights);
  return (text, context) => {
    const scores = [...bias];
    eachFeature(text, context, (id, value) => add(scores, id, value));
    const entries = softmax(scores).map((share, label) => [labels[label], share]);
    return Object.fromEntries(entries) as Probabilities<Label>;
  };
}

export function likeliest<Label extends string>(probabilities: Probabilities<Label>): Label {
  const labels = Object.keys(probabilities) as Label[];
  return labels.reduce((best, label) =>
    probabilities[label] > probabilities[best] ? label : best,
  );
}
