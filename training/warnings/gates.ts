/** What each net is asked to do, how its gate is chosen, and how it is measured. */
import {
  chosen,
  mayStopEdit,
  mayWarnOfStep,
  type Choice,
} from '../../src/lib/features/warnings/choose';
import type { NetName } from '../../src/lib/features/warnings/learnt';
import { logitOf, type Net, type Signals } from '../../src/lib/features/warnings/net';
import type { Label } from './data';
import type { Row, Shape } from './nets';
import type { Trial } from './trials';

type ByLabel = Partial<Record<Label, number>>;

interface Task extends Shape {
  choice: Choice;
  admits?: (signals: Signals) => boolean;
  /** How much a case counts. The default is 1. */
  weights: ByLabel;
  /** The gate is the lowest at which it is quiet on these shares of the training cases. */
  quiet: ByLabel;
}

const PROMPT: Task = {
  choice: 'prompt',
  units: 8,
  decay: 4e-4,
  weights: { question: 2.5, work: 0.05, chore: 1.5, needs: 1.5 },
  quiet: { chore: 0.91, unrelated: 0.94 },
};
const PLAN: Task = {
  choice: 'warning',
  units: 12,
  decay: 1e-4,
  admits: mayWarnOfStep,
  weights: { problem: 0.05, avoids: 1.5 },
  quiet: { chore: 0.985, work: 0.97, avoids: 0.89 },
};

export const SHAPES: Record<NetName, Task> = {
  prompt: PROMPT,
  // One shared word is often chance.
  promptWords: { ...PROMPT, quiet: { unrelated: 0.96 } },
  plan: PLAN,
  planWords: PLAN,
  edit: {
    choice: 'warning',
    admits: mayStopEdit,
    units: 4,
    decay: 1e-3,
    weights: {},
    quiet: { code: 0.997 },
  },
  failure: { choice: 'warning', units: 2, decay: 1e-2, weights: {}, quiet: { other: 0.96 } },
};

const SPEAKS: Label[] = ['named', 'problem', 'needs', 'question', 'edit', 'same'];

export function rowsOf(trials: Trial[]): Row[] {
  return trials.flatMap(({ net, label, candidates }) =>
    candidates.flatMap(({ signals, right }) => {
      if (right === undefined) return [];
      const speaks = SPEAKS.includes(label);
      // Beside the right note, another one costs little.
      const weight =
        (SHAPES[net].weights[label] ?? 1) *
        (speaks && !right ? (label === 'question' ? 0.08 : 0.3) : 1);
      return { signals, right: right && speaks, weight };
    }),
  );
}

export function gated(name: NetName, weights: Omit<Net, 'gate'>, trials: Trial[]): Net {
  const net = { ...weights, gate: 0 };
  const gates = Object.entries(SHAPES[name].quiet).map(([own, share]) => {
    const tops = trials
      .filter(({ label }) => label === own)
      .map((trial) => Math.max(-99, ...weighed(net, trial).map(({ logit }) => logit)))
      .sort((a, b) => a - b);
    return tops[Math.ceil(share * tops.length) - 1]!;
  });
  return { ...net, gate: Math.ceil(100 * Math.max(...gates)) / 100 };
}

function weighed(net: Net, trial: Trial): (Trial['candidates'][number] & { logit: number })[] {
  return trial.candidates
    .filter(({ signals }) => SHAPES[trial.net].admits?.(signals) ?? true)
    .map((one) => ({ ...one, logit: logitOf(net, one.signals) }));
}

const told = (net: Net, trial: Trial): Trial['candidates'] =>
  chosen(weighed(net, trial), net, SHAPES[trial.net].choice);

function isRight(net: Net, trial: Trial): boolean {
  const said = told(net, trial);
  return SPEAKS.includes(trial.label)
    ? said.some(({ right }) => right)
    : said.every(({ right }) => right === undefined);
}

export function ratesOf(net: Net, trials: Trial[]): Record<string, string> {
  const labels = [...new Set(trials.map(({ label }) => label))].sort();
  return Object.fromEntries(
    labels.map((own) => {
      const all = trials.filter(({ label }) => label === own);
      const right = all.filter((trial) => isRight(net, trial)).length;
      return [own, `${((100 * right) / all.length).toFixed(1)}% of ${all.length}`];
    }),
  );
}

export function listErrors(net: Net, trials: Trial[]): void {
  const lines = trials
    .filter((trial) => trial.size !== 'tiny' && !isRight(net, trial))
    .map((trial) => {
      const meant = trial.candidates.find(({ right }) => right);
      const shown = SPEAKS.includes(trial.label) ? meant : told(net, trial)[0];
      const note = shown && `${logitOf(net, shown.signals).toFixed(1)} ${shown.note.slice(0, 110)}`;
      return `${trial.label} | ${JSON.stringify(trial.text.slice(0, 120))} | ${note ?? 'not found'}`;
    });
  console.log([...new Set(lines)].sort().join('\n'));
}
