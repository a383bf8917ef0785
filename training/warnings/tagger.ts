/** Trains the tagger of shunned words, by AdaGrad. */
import { seededRandom } from '../classifier/fit';
import {
  featuresOf,
  marginals,
  type Scores,
  type Tagger,
} from '../../src/lib/features/warnings/shunned';
import { tokensOf } from '../../src/lib/features/warnings/words';
import { textOf } from '../../src/lib/text/spans';
import { statementsIn } from '../../src/lib/text/statements';
import type { Marked } from './data';

const EPOCHS = 4;
const RATE = 0.12;
const DROPOUT = 0.2;
const KEPT = 5_000;

export type Example = Marked & { weight?: number };

/** With `ordered`, a sentence's place in its text counts. */
export function fitTagger(examples: Example[], ordered: boolean): Tagger {
  const sentences = examples.flatMap(({ text, shunned, weight = 1 }) =>
    statementsIn(text).map((span, place) => {
      const tokens = tokensOf(textOf(text, span));
      const inside = tokens.map(({ start }) =>
        shunned.some((own) => own.start <= span.start + start && span.start + start < own.end),
      );
      return { features: featuresOf(tokens, ordered ? place : 0), inside, weight };
    }),
  );
  // What few sentences have is a word of some project, and no sign of a stance.
  const counts = new Map<string, number>();
  for (const { features, weight } of sentences)
    for (const name of new Set(features.flat()))
      counts.set(name, (counts.get(name) ?? 0) + Math.max(1, weight));
  const frequent = [...counts].flatMap(([name, count]) => (count >= 4 ? name : []));

  function descend(names: string[]): Scores[] {
    const columns = new Map(names.map((name, column) => [name, column]));
    const rows = sentences.map((sentence) => ({
      ...sentence,
      features: sentence.features.map((own) => own.flatMap((name) => columns.get(name) ?? [])),
    }));
    const table = names.map((): Scores => [0, 0, 0]);
    const squares = new Float32Array(3 * names.length).fill(0.5);
    const random = seededRandom(1);
    for (let step = 0; step < EPOCHS * rows.length; step++) {
      const { features, inside, weight } = rows[Math.floor(random() * rows.length)]!;
      const seen = features.map((own) => own.filter((_, at) => at === 0 || random() >= DROPOUT));
      const scores = seen.map((own) => {
        const sum: Scores = [0, 0, 0];
        for (const column of own)
          for (let part = 0; part < 3; part++) sum[part]! += table[column]![part]!;
        return sum;
      });
      marginals(scores).forEach((expected, at) => {
        const [now, before] = [inside[at]!, inside[at - 1] ?? false];
        [now, now && !before, before && !now].forEach((right, part) => {
          const error = weight * (expected[part]! - Number(right));
          if (Math.abs(error) < 1e-3) return;
          for (const column of seen[at]!)
            table[column]![part]! -=
              (RATE * error) / Math.sqrt((squares[3 * column + part]! += error * error));
        });
      });
    }
    return table;
  }

  const first = descend(frequent);
  const kept = frequent
    .map((name, column) => ({
      name,
      worth: Math.hypot(...first[column]!) * Math.log(counts.get(name)!),
    }))
    .sort((a, b) => b.worth - a.worth)
    .slice(0, KEPT)
    .map(({ name }) => name)
    .sort();
  const rounded = (weight: number): number => Number((weight * (1 - DROPOUT / 2)).toFixed(2));
  return Object.fromEntries(
    descend(kept).map((scores, column) => [kept[column]!, scores.map(rounded) as Scores]),
  );
}
