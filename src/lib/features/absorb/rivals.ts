/**
 * The judge reads one stored text at a time, and a clear sign of change in the fact makes it see
 * an update in every text on that topic. One change mostly bears on one statement, so whatever
 * explains it better counts against the others.
 */
import type { Finding } from '../../judge/findings';

export interface Rival {
  finding: Finding;
  /** The uid of its memory. */
  uid: string;
  /** By how much its memory is less near to the fact than the nearest, as a logit. */
  behind: number;
}

/** In logits. Fitted on the held-out notes, histories and pairs, with the statements' labels. */
const AGAINST = {
  likelierMemory: 2,
  likelierStatement: 1,
  likelierOutdated: 3,
  laterClause: 1.1,
  behind: 1,
};

function signsAgainst(own: Rival, all: Rival[]): Record<keyof typeof AGAINST, number> {
  const { conflict, cause, quote, statement, ofOutdated } = own.finding;
  const likelier = all.filter(
    ({ finding }) => finding.conflict > conflict && finding.cause.start === cause.start,
  );
  return {
    likelierMemory: Number(likelier.some(({ uid }) => uid !== own.uid)),
    likelierStatement: Number(likelier.some(({ uid }) => uid === own.uid)),
    likelierOutdated: Number(ofOutdated > conflict),
    laterClause: Number(quote.start > statement.start),
    behind: own.behind,
  };
}

/** The judge's confidence in one of a fact's findings, given all of them. */
export function confidenceAmong(own: Rival, all: Rival[]): number {
  const signs = signsAgainst(own, all);
  const names = Object.keys(AGAINST) as (keyof typeof AGAINST)[];
  const against = names.reduce((sum, name) => sum + AGAINST[name] * signs[name], 0);
  const { confidence } = own.finding;
  return confidence / (confidence + (1 - confidence) * Math.exp(against));
}
