import type { Outdated } from '../../model/lineage';
import type { Draft } from '../../model/payloads';
import { holdTogether } from '../../model/rule-lines';
import type { Embedded } from '../../store/indexes/embeddings';
import { cosine } from '../../store/indexes/vector-index';
import { fingerprint } from '../../shared/digest';
import { timeOfSource } from '../../shared/suggestions';
import { isStopWord } from '../../text/language';
import { queryTerms } from '../../text/terms';
import { scoreOf, type Candidate, type Near, type Probe } from './candidates';
import { outcomeOf, type Plan } from './plan';

interface Rehearsed {
  index: number;
  match: Candidate;
  vector: Float32Array | undefined;
  terms: Set<string>;
}

/** What a dry run would have written so far, so that its later facts meet its earlier ones. */
export class Rehearsal {
  readonly #facts = new Map<string, Rehearsed>();
  readonly #superseded = new Set<string>();
  readonly #outdated = new Map<string, Outdated[]>();

  /** The place in the call of the fact that a candidate stands for, if it is one. */
  indexOf(uid: string): number | undefined {
    return this.#facts.get(uid)?.index;
  }

  factAt(index: number): Draft | undefined {
    return this.#facts.get(`fact ${index}`)?.match;
  }

  equal(fact: Draft, stored: Candidate[]): Candidate[] {
    const print = fingerprint(fact.content);
    const earlier = this.#before(fact).map(({ match }) => match);
    return [...stored, ...earlier.filter(({ content }) => fingerprint(content) === print)].flatMap(
      (match) => this.#asRehearsed(match) ?? [],
    );
  }

  near(fact: Draft, { text, vectors }: Probe, stored: Near[]): Near[] {
    const wanted = queryTerms(text).filter((term) => !isStopWord(term));
    const earlier = this.#before(fact).map(({ match, vector, terms }): Near => {
      const nearness = (other: Float32Array): number => (vector ? cosine(vector, other) : 0);
      const words = wanted.filter((term) => terms.has(term)).length / (wanted.length || 1);
      const statement = Math.max(0, ...vectors.statements.map(nearness));
      return { match, score: scoreOf(nearness(vectors.whole), statement, words) };
    });
    return [...stored, ...earlier].flatMap(({ match, score }) => {
      const rehearsed = this.#asRehearsed(match);
      return rehearsed ? [{ match: rehearsed, score }] : [];
    });
  }

  record(index: number, draft: Draft, embedded: Embedded | null, plan: Plan, now: number): void {
    const uid = `fact ${index}`;
    if (outcomeOf(plan).action !== 'skipped') {
      const createdAt = timeOfSource(draft.metadata.source) ?? now;
      const match = { ...draft, uid, hlc: now * 1000, createdAt, agent: null, outdated: [] };
      const terms = new Set(queryTerms(draft.content));
      this.#facts.set(uid, { index, match, vector: embedded?.vectors[0], terms });
    }
    for (const { act, match, quotes = [] } of plan.steps) {
      if (act === 'supersede') this.#superseded.add(match.uid);
      const gone = quotes.map((quote) => ({ ...quote, by: uid }));
      if (act === 'outdate') this.#outdated.set(match.uid, [...match.outdated, ...gone]);
    }
  }

  #before(fact: Draft): Rehearsed[] {
    return [...this.#facts.values()].filter(({ match }) => !holdTogether(fact, match));
  }

  #asRehearsed(match: Candidate): Candidate | undefined {
    if (this.#superseded.has(match.uid)) return undefined;
    return { ...match, outdated: this.#outdated.get(match.uid) ?? match.outdated };
  }
}
