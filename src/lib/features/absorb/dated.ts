/** A lesson from a commit or a conversation is as old as that, however it is worded and whenever it is absorbed. */
import type { Match } from '../../judge/guards';
import type { Draft } from '../../model/payloads';
import { timeOfSource, type Suggestion } from '../../shared/suggestions';
import { originOf } from '../suggestions/origin';

/** Within this time, a fact that only resembles a suggestion may well be the later news. */
const RECENT_MS = 3_600_000;
/** A source gives whole seconds. */
const SECOND_MS = 1_000;

export function predates(fact: Draft, match: Match & { updatedAt?: number | null }): boolean {
  const learntAt = timeOfSource(fact.metadata.source);
  return learntAt !== undefined && learntAt + SECOND_MS <= (match.updatedAt ?? match.createdAt);
}

/** Gives a fact the source of the suggestion that it was made from. */
export function traced(
  fact: Draft,
  offered: Suggestion[],
  now: number,
): { fact: Draft; origin?: Suggestion } {
  const found = originOf(fact.content, fact.metadata.source, offered);
  if (!found) return { fact };
  const { suggestion: origin, named } = found;
  if (!named && now - origin.at < RECENT_MS) return { fact, origin };
  return { fact: { ...fact, metadata: { ...fact.metadata, source: origin.source } }, origin };
}
