/** Which statement of a hit the query was about. */
import { liveText, type Outdated } from '../model/lineage';
import type { Memory } from '../model/memory';
import { preview } from '../shared/preview';
import { cosine } from '../store/indexes/vector-index';
import type { Store } from '../store/store';
import { passages } from '../text/passages';
import { GAP, textOf, type Span } from '../text/spans';
import { clausesIn, statementsIn } from '../text/statements';
import { queryTerms } from '../text/terms';
import { tellingTerms } from './keywords';
import type { Query } from './rank';

/** Enough of a stem that "deploys" meets "deployment". */
const stemsOf = (terms: string[]): Set<string> =>
  new Set(terms.map((term) => (/\d/.test(term) ? term : term.replace(/s$/, '').slice(0, 5))));

function remembering<T>(compute: (text: string) => T): (text: string) => T {
  const known = new Map<string, T>();
  return (text) => known.get(text) ?? known.set(text, compute(text)).get(text)!;
}

export class Matcher {
  readonly #wanted: Set<string>;
  /** A long note is asked about once for each of its marks, and for each length of its preview. */
  readonly #statementsIn = remembering(statementsIn);
  readonly #sharedWith = remembering((text) =>
    [...stemsOf(queryTerms(text))].filter((stem) => this.#wanted.has(stem)),
  );

  constructor(
    private readonly store: Store,
    private readonly query: Query,
  ) {
    this.#wanted = stemsOf(tellingTerms(query.text));
  }

  /** How much of the query each text holds. A word counts for less the more of the texts have it. */
  scores(texts: string[]): number[] {
    const shared = texts.map(this.#sharedWith);
    const holders = new Map<string, number>();
    for (const stem of shared.flat()) holders.set(stem, (holders.get(stem) ?? 0) + 1);
    return shared.map((stems) => stems.reduce((sum, stem) => sum + holders.get(stem)! ** -0.5, 0));
  }

  /** Whether no other statement of the memory fits the query clearly better than these words. */
  isAbout({ content }: Memory, words: string): boolean {
    const others = this.#statementsIn(content)
      .map((span) => textOf(content, span))
      .filter((text) => !text.includes(words) && !words.includes(text));
    const [own, ...rest] = this.scores([words, ...others]) as [number, ...number[]];
    return rest.every((score) => score <= own + 0.5);
  }

  /** The outdated statement that the query is about, if there is one. */
  outdatedMatch(memory: Memory): Outdated | undefined {
    const scores = this.scores(memory.outdated.map(({ text }) => text));
    const best = memory.outdated[scores.indexOf(Math.max(...scores))];
    return best && this.isAbout(memory, best.text) ? best : undefined;
  }

  /** At most `chars` of a memory's live text: all of it, or from the statement that fits best. */
  excerpt(memory: Memory, chars: number): string {
    const text = liveText(memory);
    if (text.length <= chars) return text;
    const statements = this.#statementsIn(text);
    const near = this.#nearestPassage(memory);
    const best = this.#best(text, statements, (statement) => (near?.includes(statement) ? 0.9 : 0));
    if (!best) return preview(text, chars);
    let { start } = best;
    if (best.end - start > chars) {
      const clause = this.#best(text, clausesIn(text, best), () => 0)!;
      if (clause.end - start > chars) start = clause.start;
    }
    // What comes before it often names the subject.
    const from =
      statements.find((statement) => best.end - statement.start <= chars)?.start ?? start;
    start = Math.min(start, from);
    const lead = start > statements[0]!.start ? `${GAP} ` : '';
    return lead + preview(text.slice(lead ? start : 0), chars);
  }

  #best(text: string, spans: Span[], bonus: (part: string) => number): Span | undefined {
    const parts = spans.map((span) => textOf(text, span));
    const scores = this.scores(parts).map((score, place) => score + bonus(parts[place]!));
    return spans[scores.reduce((best, score, place) => (score > scores[best]! ? place : best), 0)];
  }

  /** Of a memory with several passages, the one nearest in meaning. */
  #nearestPassage({ textId, content }: Memory): string | undefined {
    const { embedded } = this.query;
    const vectors = embedded && this.store.embeddings.stored(textId, embedded.model)?.vectors;
    if (!vectors || vectors.length < 2) return undefined;
    const cosines = vectors.map((vector) => cosine(vector, embedded.vectors[0]!));
    return passages(content)[cosines.indexOf(Math.max(...cosines))];
  }
}
