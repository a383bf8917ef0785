/** Memories as a language model, and the reader of its answer, are shown them. */
import { isWork } from '../../model/items';
import type { Source } from '../../model/conversation';
import { flagsOf } from '../results/records';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { isStopWord } from '../../text/language';
import { passages } from '../../text/passages';
import { head } from '../../shared/preview';
import { queryTerms } from '../../text/terms';
import { liveText } from '../../model/lineage';

const SOURCE_CHARS = 700;

export const topicsOf = (text: string): string[] =>
  queryTerms(text)
    .filter((term) => !isStopWord(term))
    // Enough of a stem that "deploys" meets "deploy".
    .map((term) => term.replace(/s$/, '').slice(0, 5));

export function sourceOf(memory: Memory, note?: string, question = ''): Source {
  const { uid, number: id } = memory;
  const content = liveText(memory);
  if (content.length <= SOURCE_CHARS) return { uid, id, text: content, note };
  const topics = new Set(topicsOf(question));
  const [best] = passages(content, SOURCE_CHARS)
    .map((text) => ({ text, shared: topicsOf(text).filter((term) => topics.has(term)).length }))
    .sort((a, b) => b.shared - a.shared);
  return { uid, id, text: `${head(best?.text ?? content, SOURCE_CHARS)} …`, note };
}

export function cautionOf(present: Snapshot, memory: Memory): string | undefined {
  const flags = flagsOf(present, memory);
  const { type, status } = memory.metadata;
  const notes = [
    ...(isWork(memory.metadata) ? [`${String(status ?? 'open')} ${String(type)}`] : []),
    ...(flags.superseded_by ?? []).map((id) => `replaced by #${id}`),
    ...(flags.contradicted_by ?? []).map(({ id }) => `contradicted by #${id}`),
    ...(flags.possibly_replaced_by ?? []).map(({ id }) => `possibly replaced by #${id}`),
  ];
  return notes.join(', ') || undefined;
}
