/** Trains a net on signals, by Adam. Several small ones are joined, which evens out their luck. */
import { seededRandom } from '../classifier/fit';
import type { Net, Signals } from '../../src/lib/features/warnings/net';

export interface Row {
  signals: Signals;
  right: boolean;
  weight: number;
}

export interface Shape {
  units: number;
  /** Pulls the weights towards 0. The fewer the examples, the more of it. */
  decay: number;
}

const MEMBERS = 3;
const STEPS = 5_000;
const BATCH = 128;
const RATE = 0.02;

export function fitNet(rows: Row[], { units, decay }: Shape): Omit<Net, 'gate'> {
  const names = Object.keys(rows[0]!.signals);
  const scales = names.map((name) => {
    const values = rows.map(({ signals }) => signals[name]!);
    const mean = values.reduce((a, b) => a + b) / values.length;
    const variance = values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length;
    return { mean, spread: Math.max(0.1, Math.sqrt(variance)) };
  });
  const inputs = rows.map(({ signals }) =>
    Float32Array.from([
      ...names.map((name, at) => (signals[name]! - scales[at]!.mean) / scales[at]!.spread),
      1,
    ]),
  );
  const width = names.length + 1;
  const members = Array.from({ length: MEMBERS }, (_, member) =>
    descend(rows, inputs, { units, decay }, seededRandom(member + 1)),
  );
  const all = members.flatMap((weights) =>
    Array.from({ length: units }, (_, unit) => {
      const own = names.map((_, at) => weights[unit * width + at]! / scales[at]!.spread);
      const shift = own.reduce((sum, weight, at) => sum + weight * scales[at]!.mean, 0);
      const output = weights[units * width + unit]! / MEMBERS;
      return { own: [...own, weights[unit * width + names.length]! - shift], output };
    }),
  );
  const rounded = (value: number): number => Number(value.toFixed(3));
  return {
    inputs: Object.fromEntries(
      [...names, 'one'].map((name, at) => [name, all.map(({ own }) => rounded(own[at]!))]),
    ),
    outputs: all.map(({ output }) => rounded(output)),
    bias: rounded(members.reduce((sum, weights) => sum + weights.at(-1)!, 0) / MEMBERS),
  };
}

/** Gives the hidden units' weights, then the output's, then its bias. */
function descend(
  rows: Row[],
  inputs: Float32Array[],
  { units, decay }: Shape,
  random: () => number,
): Float64Array {
  const width = inputs[0]!.length;
  const out = units * width;
  const weights = Float64Array.from({ length: out + units + 1 }, () => 0.3 * (random() - 0.5));
  const [first, second] = [new Float64Array(weights.length), new Float64Array(weights.length)];
  const sides = [false, true].map((own) =>
    rows.flatMap(({ right }, at) => (right === own ? at : [])),
  );
  const hidden = new Float64Array(units);
  for (let step = 1; step <= STEPS; step++) {
    const slope = weights.map((weight, at) => (at < out + units ? decay * weight : 0));
    for (let drawn = 0; drawn < BATCH; drawn++) {
      // Few rows are right. They are drawn more often, and count for that much less.
      const side = sides[Number(drawn % 3 === 0)]!;
      const place = side[Math.floor(random() * side.length)]!;
      const [{ right }, input] = [rows[place]!, inputs[place]!];
      const weight = (rows[place]!.weight * side.length) / sides[1]!.length / (right ? 1 : 2);
      let logit = weights.at(-1)!;
      for (let unit = 0; unit < units; unit++) {
        let sum = 0;
        for (let at = 0; at < width; at++) sum += weights[unit * width + at]! * input[at]!;
        logit += weights[out + unit]! * (hidden[unit] = Math.tanh(sum));
      }
      const error = (weight * (1 / (1 + Math.exp(-logit)) - Number(right))) / BATCH;
      slope[out + units]! += error;
      for (let unit = 0; unit < units; unit++) {
        slope[out + unit]! += error * hidden[unit]!;
        const back = error * weights[out + unit]! * (1 - hidden[unit]! ** 2);
        for (let at = 0; at < width; at++) slope[unit * width + at]! += back * input[at]!;
      }
    }
    const rate = RATE * (1 - step / (STEPS + 1));
    slope.forEach((value, at) => {
      first[at] = 0.9 * first[at]! + 0.1 * value;
      second[at] = 0.99 * second[at]! + 0.01 * value * value;
      weights[at]! -= (rate * first[at]) / (Math.sqrt(second[at]) + 1e-8);
    });
  }
  return weights;
}
