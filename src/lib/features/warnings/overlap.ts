/** The signals that the words of a step or an edit and those of a note give. */
import type { Signals } from './net';
import type { ReadStatement, Words } from './reading';
import type { Shelf } from './shelf';

const sum = (values: number[]): number => values.reduce((a, b) => a + b, 0);
const most = (values: number[]): number => values.reduce((a, b) => Math.max(a, b), 0);
/** Keeps a share small while its whole is next to nothing. */
const SLACK = 0.1;

function compare(shelf: Shelf, asked: Words, { words }: ReadStatement): Signals {
  const shared = [...words].flatMap(([stem, word]) => {
    const own = asked.get(stem);
    if (!own) return [];
    const paired = word.next.some((next) => own.next.includes(next));
    return { ...word, weight: shelf.weightOf(word.term), avoided: own.shunned, paired };
  });
  const walked = shared.map(({ weight, shunned, avoided }) => weight * shunned * (1 - avoided));
  const dodged = sum(shared.map(({ weight, shunned, avoided }) => weight * shunned * avoided));
  const shuns =
    shared.length === 0 ? [] : [...words.values()].filter(({ shunned }) => shunned > 0.02);
  const lacked = shuns.filter(
    ({ term, isName }) => isName && !shared.some((one) => one.term === term),
  );
  const weights = shuns.map(({ term, shunned }) => shunned * shelf.weightOf(term));
  return {
    /** The step takes up what the statement shuns. */
    walks: Math.sqrt(sum(walked)),
    walksShare: sum(walked) / (sum(weights) + SLACK),
    walksTop: most(walked) / (most(weights) + SLACK),
    walksName: most(walked.filter((_, at) => shared[at]!.isName)),
    walksPair: Math.min(1, sum(walked.filter((_, at) => shared[at]!.paired))),
    /** The rarest name that the statement shuns, of those that the step lacks. */
    lacksName: most(lacked.map(({ term, shunned }) => shunned * shelf.weightOf(term))),
    /** How surely the statement shuns the word that is taken up. */
    walksSure: most(shared.map(({ shunned, avoided }) => shunned * (1 - avoided))),
    /** Both shun it. */
    stance: dodged / (dodged + sum(walked) + SLACK / 4),
    dodges: Math.sqrt(dodged),
    dodgesShare: dodged / (sum(weights) + SLACK),
    /** The step leaves behind what the statement keeps. */
    drops: Math.sqrt(sum(shared.map((one) => one.weight * (1 - one.shunned) * one.avoided))),
    around: Math.sqrt(sum(shared.map((one) => one.weight * (1 - one.shunned) * (1 - one.avoided)))),
    pairs: Math.sqrt(shared.filter(({ paired }) => paired).length),
  };
}

/** `key` is the statement that the step has most to do with. */
export function overlapOf(
  shelf: Shelf,
  asked: Words,
  statements: ReadStatement[],
): { key: ReadStatement; signals: Signals } {
  const compared = statements.map((statement) => {
    const signals = compare(shelf, asked, statement);
    const shuns = most([...statement.words.values()].map(({ shunned }) => shunned));
    const fit = signals.walks! + signals.dodges! + 0.4 * (signals.around! + shuns);
    return { statement, signals, shuns, fit };
  });
  const key = compared.reduce((a, b) => (b.fit > a.fit ? b : a));
  const shared = new Map(
    statements.flatMap(({ words }) => [...words].filter(([stem]) => asked.has(stem))),
  );
  const weights = [...shared.values()].map(({ term }) => shelf.weightOf(term));
  const elsewhere = [...shared].filter(([stem]) => !key.statement.words.has(stem));
  const size = sum(statements.map(({ words }) => words.size));
  return {
    key: key.statement,
    signals: {
      ...key.signals,
      shared: Math.sqrt(sum(weights)),
      sharedTop: most(weights),
      sharedCount: Math.log1p(shared.size),
      sharedName: most([...shared.values()].map(({ isName }, at) => (isName ? weights[at]! : 0))),
      elsewhere: Math.sqrt(sum(elsewhere.map(([, { term }]) => shelf.weightOf(term)))),
      noteShuns: key.shuns,
      noteLength: Math.log1p(Math.min(size, 80)),
      rejection: most(statements.map(({ rejection }) => rejection)),
      rejections: 1 - statements.reduce((none, { rejection }) => none * (1 - rejection), 1),
      keyRejection: key.statement.rejection,
      rule: key.statement.rule,
    },
  };
}
