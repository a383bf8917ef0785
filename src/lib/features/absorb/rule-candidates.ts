/**
 * What a line of a rule file is compared with. An import brings hundreds, and nearly all hold together,
 * so the judge reads only pairs that speak of one thing. Their own words tell that: the headings before
 * them would make all lines of two sections look alike.
 */
import { partsOf } from '../../judge/windows';
import type { Draft } from '../../model/payloads';
import type { Effect, Judge } from '../../model/ports';
import { ownWordsOf, ruleLineOf } from '../../model/rule-lines';
import type { Embedded, Embeddings } from '../../store/indexes/embeddings';
import { cosine } from '../../store/indexes/vector-index';
import type { Store } from '../../store/store';
import { probesOf, worthJudging, type Chosen, type Near, type Probe } from './candidates';

/** Chosen on real rule files with conflicts put into them. */
const LEAST_COSINE = 0.4;
/** The second nearest rule is judged only if it is about as near as the first. */
const MARGIN = 0.1;
const MOST = { looked: 12, rules: 2, notes: 2 };
const MAX_KEPT = 2_000;

const kept = new WeakMap<Embeddings, Map<string, Float32Array>>();

export async function probesOfRule(
  store: Store,
  rule: Draft,
  embedded: Embedded,
): Promise<Probe[] | null> {
  const text = ownWordsOf(rule);
  if (text === rule.content || partsOf(rule.content))
    return probesOf(store, rule.content, embedded);
  const whole = await vectorOf(store, text);
  return whole ? [{ text, vectors: { whole, statements: [] } }] : null;
}

export async function rivalsOfRule(store: Store, near: Near[], probe: Probe): Promise<Chosen[]> {
  const isRule = ({ match }: Near): boolean => ruleLineOf(match.metadata) !== undefined;
  const likeliest = near.filter(isRule).sort((a, b) => b.score - a.score);
  const rules: Near[] = [];
  for (const { match } of likeliest.slice(0, MOST.looked)) {
    const vector = await vectorOf(store, ownWordsOf(match));
    rules.push({ match, score: vector ? cosine(vector, probe.vectors.whole) : 1 });
  }
  rules.sort((a, b) => b.score - a.score);
  const least = Math.max(LEAST_COSINE, (rules[0]?.score ?? 0) - MARGIN);
  const notes = near.filter((one) => !isRule(one));
  return [
    ...rules
      .flatMap(({ match, score }) => (score >= least ? { match, behind: 0 } : []))
      .slice(0, MOST.rules),
    ...worthJudging(notes, probe).slice(0, MOST.notes),
  ];
}

/**
 * The judge takes two headings for two subjects, and two files seldom have the same ones. So it reads
 * two rules without. That can only open an item in Review, as no rule retires or repeats another.
 */
export function withoutHeadings(judge: Judge, fact: Draft, match: Draft): Judge {
  if (!ruleLineOf(fact.metadata) || !ruleLineOf(match.metadata)) return judge;
  const padded = (effects: Effect[], length: number): Effect[] => [
    ...Array<Effect>(length - effects.length).fill({ update: 0, contradiction: 0 }),
    ...effects,
  ];
  return {
    card: judge.card,
    async classify(pairs) {
      const verdicts = await judge.classify(
        pairs.map((pair) => ({ stored: bare(pair.stored, match), fact: bare(pair.fact, fact) })),
      );
      return verdicts.map(
        (verdict, place) =>
          verdict && {
            odds: verdict.odds,
            stored: padded(verdict.stored, pairs[place]!.stored.length),
            fact: padded(verdict.fact, pairs[place]!.fact.length),
          },
      );
    },
  };
}

/** Some clauses of a rule, without those first words that are its headings. */
function bare(clauses: string[], rule: Draft): string[] {
  const start = rule.content.length - ownWordsOf(rule).length;
  let at = 0;
  const own = clauses.flatMap((clause) => {
    at = Math.max(at, rule.content.indexOf(clause, at));
    return clause.slice(Math.max(0, start - at)) || [];
  });
  return own.length > 0 ? own : clauses;
}

async function vectorOf({ embeddings }: Store, text: string): Promise<Float32Array | undefined> {
  if ((kept.get(embeddings)?.size ?? Infinity) > MAX_KEPT) kept.set(embeddings, new Map());
  const [vectors, key] = [kept.get(embeddings)!, `${embeddings.active} ${text}`];
  const vector = vectors.get(key) ?? (await embeddings.embedEach([text], embeddings.active))?.[0];
  if (vector) vectors.set(key, vector);
  return vector;
}
