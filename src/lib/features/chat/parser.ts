/**
 * A linear model that finds a message's intent and its arguments' places together. A word either
 * belongs to an argument or votes on the intent, so the words of a new text give no orders.
 * training/README.md says how it is trained.
 */
import { createAdder, softmax, type Weights } from '../../shared/classifier';
import type { Span } from '../../text/spans';
import { createTokenizer, featuresOf, type Token } from './tokens';

/** These take one token, which names a memory. */
export const ID_SLOTS = ['id', 'from', 'to'] as const;
export const TEXT_SLOTS = ['text', 'topic', 'tags', 'old', 'new', 'project'] as const;
export type Slot = (typeof ID_SLOTS)[number] | (typeof TEXT_SLOTS)[number];

/** An intent with its arguments in one order. The numbers are columns of the weights. */
export interface Form {
  intent: string;
  /** What a word outside the arguments counts towards. Like intents share columns. */
  votes: number[];
  slots: { name: Slot; inside: number; edges?: [first: number, last: number] }[];
}

export type Grammar = Weights & { forms: Form[]; vocabulary: string[] };

/** The first and the last token of each slot. */
export type Places = [first: number, last: number][];

export interface Parse {
  intent: string;
  probability: number;
  spans: Partial<Record<Slot, Span>>;
}

export type Parser = (message: string) => Parse[];

/** The places that score highest, by Viterbi. `scores` has a row for each list of `featuresOf`. */
export function bestPlaces(
  { votes, slots }: Form,
  tokens: Token[],
  scores: ArrayLike<number>[],
): { score: number; places: Places } {
  const voted = scores.map((row) => votes.reduce((sum, column) => sum + row[column]!, 0));
  const none = { score: -Infinity, places: [] as Places };
  const bare = { score: voted.reduce((sum, vote) => sum + vote), places: [] as Places };
  // By how many tokens the slots so far may reach over.
  let best = scores.map(() => bare);
  for (const { inside, edges } of slots) {
    const next = [none];
    let [open, first] = [-Infinity, 0];
    for (let at = 0; at < tokens.length; at++) {
      const row = scores[at]!;
      const fresh = best[at]!.score + (edges ? row[edges[0]]! : tokens[at]!.names ? 0 : -Infinity);
      if (!edges || fresh > open) [open, first] = [fresh, at];
      open += row[inside]! - voted[at]!;
      const score = open + (edges ? row[edges[1]]! : 0);
      next.push(
        score > next[at]!.score
          ? { score, places: [...best[first]!.places, [first, at]] }
          : next[at]!,
      );
    }
    best = next;
  }
  return best.at(-1)!;
}

/** It gives each form that fits a message, the likeliest first. */
export function createParser(grammar: Grammar): Parser {
  const add = createAdder(grammar);
  const tokensOf = createTokenizer(grammar.vocabulary);
  return (message) => {
    const tokens = tokensOf(message);
    const scores = featuresOf(tokens).map((features) => {
      const row = [...grammar.bias];
      for (const feature of features) add(row, feature, 1);
      return row;
    });
    const found = grammar.forms
      .map((form) => ({ form, ...bestPlaces(form, tokens, scores) }))
      .filter(({ score }) => score > -Infinity)
      .sort((a, b) => b.score - a.score);
    const shares = softmax(found.map(({ score }) => score));
    return found.map(({ form, places }, rank) => ({
      intent: form.intent,
      probability: shares[rank]!,
      spans: Object.fromEntries(
        places.map(([first, last], at) => [
          form.slots[at]!.name,
          { start: tokens[first]!.start, end: tokens[last]!.end },
        ]),
      ),
    }));
  };
}
