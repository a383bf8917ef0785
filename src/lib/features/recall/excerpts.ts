/** What a briefing quotes of a note. It never ends inside a statement. */
import { statementsOf, type Statement } from '../../model/kind-of';
import type { NoteKind } from '../../model/kinds';
import { liveText } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { itemsAfter } from '../../model/wording';
import { GAP } from '../../text/spans';
import { sentences } from '../../text/statements';

/** Up to this length a note is quoted whole, since its statements lean on each other. */
const WHOLE_CHARS = 500;

/** Its first statements. Empty if the very first is too long. */
export function openingOf(memory: Memory, chars: number): string {
  const text = liveText(memory);
  if (text.length <= chars) return text;
  let end = 0;
  for (const statement of sentences(text.slice(0, 2 * chars))) {
    const next = text.indexOf(statement, end) + statement.length;
    if (next > chars) break;
    end = next;
  }
  return end > 0 ? `${text.slice(0, end)} ${GAP}` : '';
}

/** All that it says of this kind, with the reasons. */
export function passagesOf(memory: Memory, kind: NoteKind): string {
  const text = liveText(memory);
  if (text.length <= WHOLE_CHARS || memory.pinned) return text;
  const all = statementsOf(memory);
  const isOwn = (statement?: Statement): boolean =>
    kind === 'rejection' ? Boolean(statement?.part) : statement?.kind === kind;
  // The reason for a rule or a decision tends to follow it. An item is lost without its lead-in.
  const kept = all.map(
    (statement, at) =>
      isOwn(statement) ||
      (kind !== 'rejection' && isOwn(all[at - 1])) ||
      itemsAfter(memory.content, all, at).some(isOwn),
  );
  return all
    .flatMap(({ text }, at) => (kept[at] ? text : kept[at - 1] === false ? [] : GAP))
    .join(' ');
}
