import type { Draft } from '../../model/payloads';
import type { Embedded } from '../../store/indexes/embeddings';
import { cosine } from '../../store/indexes/vector-index';
import { fingerprint } from '../../text/digest';
import { CANDIDATES, type Candidate } from './candidates';
import type { Circumstances } from './decide';
import { outcomeOf, type Plan } from './plan';

/** What a dry run would have written so far, so that its later facts meet its earlier ones. */
export class Rehearsal {
  readonly #facts = new Map<string, { index: number; draft: Draft; embedded: Embedded | null }>();
  readonly #superseded = new Set<string>();

  /** The place in the call of the fact that a candidate stands for, if it is one. */
  indexOf(uid: string): number | undefined {
    return this.#facts.get(uid)?.index;
  }

  circumstances(fact: Draft, embedded: Embedded | null): Circumstances {
    const earlier = [...this.#facts].map(([uid, other]): Candidate => {
      const [a, b] = [embedded?.vectors[0], other.embedded?.vectors[0]];
      return { ...other.draft, uid, similarity: a && b ? cosine(a, b) : 0 };
    });
    const print = fingerprint(fact.content);
    return {
      adjust: (found, kind) =>
        [
          ...found,
          ...earlier.filter(({ content }) => kind === 'near' || fingerprint(content) === print),
        ]
          .filter(({ uid }) => !this.#superseded.has(uid))
          .sort((a, b) => b.similarity - a.similarity)
          .slice(0, CANDIDATES),
    };
  }

  record(index: number, draft: Draft, embedded: Embedded | null, plan: Plan): void {
    if (outcomeOf(plan).action !== 'skipped')
      this.#facts.set(`fact ${index}`, { index, draft, embedded });
    for (const { act, match } of plan.steps)
      if (act === 'supersede') this.#superseded.add(match.uid);
  }
}
