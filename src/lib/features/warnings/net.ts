/** Weighs named signals with one hidden layer. */

export type Signals = Record<string, number>;

export interface Net {
  /** The logit from which Memora speaks. */
  gate: number;
  /** By signal, its weight for each hidden unit. The signal `one` is the bias. */
  inputs: Record<string, number[]>;
  outputs: number[];
  bias: number;
}

export function logitOf({ inputs, outputs, bias }: Net, signals: Signals): number {
  const sums = [...inputs.one!];
  for (const [name, value] of Object.entries(signals))
    inputs[name]?.forEach((weight, unit) => (sums[unit]! += weight * value));
  return sums.reduce((logit, sum, unit) => logit + outputs[unit]! * Math.tanh(sum), bias);
}
