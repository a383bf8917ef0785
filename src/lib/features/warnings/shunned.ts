/**
 * Which words of a sentence name what it shuns. In a note that is what was tried in vain or is
 * forbidden, and in a step of a plan what the step avoids or takes out. A conditional random field
 * with two states tells them apart.
 */
import type { Token } from './words';

/** By feature, what it adds to a word's being shunned, to a run's starting there, and to its ending. */
export type Tagger = Record<string, [inside: number, enter: number, leave: number]>;
export type Scores = Tagger[string];

const REACH = 8;
const isMark = (word: string): boolean => !/[\p{L}\p{N}]/u.test(word);

/** `place` is the sentence's in its note. */
export function featuresOf(tokens: Token[], place: number): string[][] {
  const words = tokens.map(({ word }) => word);
  const at = (index: number): string => words[index] ?? (index < 0 ? '^' : '$');
  const order = Math.min(place, 2);
  let opening = 0;
  return words.map((word, index) => {
    if (isMark(at(index - 1))) opening = index;
    const [before, after, opener] = [at(index - 1), at(index + 1), at(opening)];
    const features = [
      `place ${order} ${opening === 0} ${tokens[index]!.isName}`,
      `is ${word}`,
      `after ${before}`,
      `after ${at(index - 2)} ${before}`,
      `after ${at(index - 3)} ${at(index - 2)} ${before}`,
      `before ${after}`,
      `is ${word} ${after}`,
      `is ${word} ${after} ${at(index + 2)}`,
      `ends ${word.slice(-3)} ${index === 0 && order}`,
      `opens ${opener}`,
      `opens ${opener} is ${word}`,
      `opens ${opener} after ${before}`,
    ];
    for (let back = index - 1; back >= Math.max(opening, index - REACH); back--)
      features.push(`left ${words[back]}`);
    for (let on = index + 1; on < words.length && on <= index + REACH; on++) {
      features.push(`right ${words[on]}`);
      if (isMark(words[on]!)) break;
      if (opening === 0) features.push(`right ${words[on]} ${at(on + 1)}`);
    }
    return features;
  });
}

/** For each word, the probabilities that it is shunned, that a run starts with it, and ends before it. */
export function marginals(scores: Scores[]): Scores[] {
  type Pair = [number, number];
  const moves = scores.map(([inside, enter, leave]) => ({
    enter: Math.exp(inside + enter),
    stay: Math.exp(inside),
    leave: Math.exp(leave),
  }));
  const shares = (out: number, inside: number): Pair => [
    out / (out + inside),
    inside / (out + inside),
  ];
  const forward: Pair[] = [[1, 0]];
  for (const { enter, stay, leave } of moves) {
    const [out, inside] = forward.at(-1)!;
    forward.push(shares(out + inside * leave, out * enter + inside * stay));
  }
  const found: Scores[] = [];
  let back: Pair = [1, 1];
  for (let index = moves.length - 1; index >= 0; index--) {
    const [{ enter, stay, leave }, [out, inside]] = [moves[index]!, forward[index]!];
    const [entered, stayed] = [out * enter * back[1], inside * stay * back[1]];
    const left = inside * leave * back[0];
    const total = out * back[0] + entered + stayed + left;
    found[index] = [(entered + stayed) / total, entered / total, left / total];
    back = shares(back[0] + enter * back[1], leave * back[0] + stay * back[1]);
  }
  return found;
}

/** For each token, how likely it is shunned. */
export function shunnedIn(tagger: Tagger, tokens: Token[], place = 0): number[] {
  const scores = featuresOf(tokens, place).map((features): Scores => {
    const sum: Scores = [0, 0, 0];
    for (const feature of features) tagger[feature]?.forEach((add, part) => (sum[part]! += add));
    return sum;
  });
  return marginals(scores).map(([inside]) => inside);
}
