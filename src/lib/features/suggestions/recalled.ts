/** Keeps what the memory has said from coming back into it. */
import { keywordScores } from '../../search/keywords';
import { best } from '../../search/rank';
import { Scope } from '../../search/scope';
import { allOf, LIVE, visibleTo } from '../../store/queries/conditions';
import { indexTerms } from '../../text/terms';
import type { Call } from '../call';

const NEAREST = 5;
/** So many words in a row are a quotation, and no coincidence. */
const RUN = 4;
/** With less, it may quote a note in order to correct it. */
const QUOTED_SHARE = 0.6;
/** A note's number, date and author, as a hook or an agent puts them around its text. */
const FRAME =
  /#\d+|\d{4}-\d\d-\d\d|\[[^\]\n]*\]|\([^)\n]*\)|^[^:\n]{0,60}\bmemor(?:y|a)\b[^:\n]{0,40}:/gim;

const runsOf = (terms: string[]): string[] =>
  terms.slice(RUN - 1).map((_, at) => terms.slice(at, at + RUN).join(' '));

/** Whether most of a text is, word for word, what memories say. */
export function isRecalled({ store, project }: Call, text: string): boolean {
  const scope = store.textIds(store.present, allOf(visibleTo(project), LIVE));
  const scores = keywordScores(store.keywords, Scope.of(scope), text);
  const termsOf = (words: string): string[] => indexTerms(words.replace(FRAME, ' '));
  const stored = new Set(
    best(scope, NEAREST, (textId) => scores.get(textId) ?? 0).flatMap(({ textId }) =>
      runsOf(termsOf(store.present.byText(textId)!.content)),
    ),
  );
  const terms = termsOf(text);
  const quoted = new Set(
    runsOf(terms).flatMap((run, at) =>
      stored.has(run) ? Array.from({ length: RUN }, (_, step) => at + step) : [],
    ),
  );
  return quoted.size > QUOTED_SHARE * terms.length;
}
