/** Calibrates a classifier on held-out lines, and says how well it does on them. */
import { createClassifier, likeliest, type Weights } from '../../src/lib/shared/classifier';
import type { Example } from './lines';

const GATES = [0.3, 0.5, 0.6, 0.7, 0.8, 0.9];

/** Scales the scores so that a probability of 0.8 is right about four times in five. */
export function calibrated(weights: Weights, examples: Example[]): Weights {
  const tries = [0.5, 0.6, 0.7, 0.85, 1, 1.2, 1.4, 1.7, 2].map((factor) => {
    const { scale, bias } = weights;
    const scaled = { ...weights, scale: scale * factor, bias: bias.map((own) => own * factor) };
    const classify = createClassifier(scaled);
    const losses = examples.map(({ text, context, label }) => classify(text, context)[label] ?? 1);
    return { scaled, loss: losses.reduce((sum, share) => sum - Math.log(share), 0) };
  });
  return tries.sort((a, b) => a.loss - b.loss)[0]!.scaled;
}

export const percent = (part: number, whole: number): string =>
  whole === 0 ? '-' : `${Math.round((100 * part) / whole)}%`;

/** Precision and recall, given what was said of each example. */
export function scoreOf(label: string, examples: Example[], said: boolean[]): string {
  const right = examples.filter((example, at) => said[at] && example.label === label).length;
  const all = examples.filter((example) => example.label === label).length;
  return `${percent(right, said.filter(Boolean).length)} / ${percent(right, all)}`;
}

export function report(weights: Weights, examples: Example[], listErrors = false): void {
  const classify = createClassifier(weights);
  const shares = examples.map(({ text, context }) => classify(text, context));
  const best = shares.map(likeliest);
  const wrong = examples.flatMap(({ label, text }, at) =>
    best[at] === label
      ? []
      : `${label} as ${best[at]} ${shares[at]![best[at]!]!.toFixed(2)} | ${text}`,
  );
  if (listErrors) console.log(wrong.sort().join('\n'));
  const accuracy = percent(examples.length - wrong.length, examples.length);
  console.log(`${accuracy} of ${examples.length} held-out lines. Precision / recall, by gate:`);
  const rowOf = (label: string): Record<string, string | number> => ({
    lines: examples.filter((example) => example.label === label).length,
    likeliest: scoreOf(
      label,
      examples,
      best.map((own) => own === label),
    ),
    ...Object.fromEntries(
      GATES.map((gate) => [
        gate,
        scoreOf(
          label,
          examples,
          shares.map((own) => own[label]! >= gate),
        ),
      ]),
    ),
  });
  console.table(Object.fromEntries(weights.labels.map((label) => [label, rowOf(label)])));
}
