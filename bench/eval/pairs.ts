import { isHarmful } from '../../src/lib/judge/harm';
import { LABELS, type Label } from '../../src/lib/model/ports';
import type { Agent } from '../home';
import { percent } from './data';

export interface LabelledPair {
  stored: string;
  fact: string;
  label: Label;
  lang?: string;
}

export interface PairReport {
  /** Counts by label, then by what absorb did. */
  matrix: Record<Label, Record<Label, number>>;
  figures: Record<string, number>;
}

/** A suspected or partial update is `linked`, and so counts as related. */
const LABEL_OF: Record<string, Label> = {
  skipped: 'duplicate',
  superseded: 'update',
  contradicted: 'contradiction',
  linked: 'related',
  created: 'new',
};

/** What absorb does with a fact in a project that holds only `stored`. */
export async function absorbBeside(
  agent: Pick<Agent, 'call'>,
  stored: string,
  fact: string,
  project: string,
): Promise<string> {
  await agent.call('memory_create', { content: stored, project, response_mode: 'minimal' });
  const { decisions, warning } = await agent.call('memory_absorb', { facts: [fact], project });
  if (warning) throw new Error(warning);
  return decisions[0]!.action;
}

/** Absorbs each fact in a project that holds only its stored text. */
export async function evaluatePairs(
  agent: Pick<Agent, 'call'>,
  pairs: LabelledPair[],
): Promise<PairReport> {
  const rows: (LabelledPair & { got: Label })[] = [];
  for (const [index, pair] of pairs.entries()) {
    const action = await absorbBeside(agent, pair.stored, pair.fact, `pair-${index}`);
    rows.push({ ...pair, got: LABEL_OF[action]! });
  }

  const share = (among: typeof rows, test: (row: (typeof rows)[number]) => boolean): number =>
    percent(among.filter(test).length, among.length);
  const figures: Record<string, number> = {
    pairs: rows.length,
    'right %': share(rows, ({ label, got }) => label === got),
    'harmful %': share(rows, ({ label, got }) => isHarmful(label, got)),
  };
  for (const lang of new Set(rows.flatMap((row) => row.lang ?? []))) {
    const among = rows.filter((row) => row.lang === lang);
    figures[`right %, ${lang} (${among.length})`] = share(among, ({ label, got }) => label === got);
  }

  const byLabel = <T>(value: (label: Label) => T): Record<Label, T> =>
    Object.fromEntries(LABELS.map((label) => [label, value(label)])) as Record<Label, T>;
  const matrix = byLabel((label) =>
    byLabel((got) => rows.filter((row) => row.label === label && row.got === got).length),
  );
  return { matrix, figures };
}
