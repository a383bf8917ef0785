/** Picks the passages that are worth suggesting. It stores nothing. */
import { fingerprint } from '../../shared/digest';
import { preview } from '../../shared/preview';
import { KIND_OF, sourceOf, type Passage, type Suggestion } from '../../shared/suggestions';
import { allOf, fromSource, visibleTo } from '../../store/queries/conditions';
import { Redactor } from '../../text/redact';
import type { Call } from '../call';
import { proseOf } from './prose';
import { isRecalled } from './recalled';
import { worthOf } from './worth';

const TEXT_CHARS = 900;
const CONTEXT_CHARS = 300;

export interface Wanted {
  passages: Passage[];
  limit: number;
  /** The ids of earlier suggestions. */
  seen: string[];
  /** What a passage must beat, once the caller has enough. */
  floor?: number;
}

/** The best first. */
export function pick(
  call: Call,
  { passages, limit, seen, floor = -Infinity }: Wanted,
): Suggestion[] {
  const now = call.store.now();
  const ranked = passages
    .flatMap((passage) => {
      const worth = worthOf(passage, now);
      return worth && worth.score > floor ? [{ passage, ...worth }] : [];
    })
    .sort((a, b) => b.score - a.score);

  const ids = new Set(seen);
  const picked: Suggestion[] = [];
  for (const { passage, score, paragraph } of ranked) {
    if (picked.length >= limit) break;
    const { from, at, before } = passage;
    const prose = redacted(passage.text, from);
    const text = preview(
      paragraph === undefined ? prose : (prose.split('\n')[paragraph] ?? ''),
      TEXT_CHARS,
    );
    const [id, source] = [fingerprint(text), sourceOf(passage)];
    if (!text || ids.has(id)) continue;
    ids.add(id);
    // Another device, or another clone, may have learnt it.
    if (call.store.present.has(allOf(visibleTo(call.project), fromSource(source)))) continue;
    if (from !== 'revert' && isRecalled(call, text)) continue;
    const context = before && contextOf(call, before, from);
    picked.push({ id, kind: KIND_OF[from], source, at, text, ...(context && { context }), score });
  }
  return picked;
}

/** Twice, since some secrets are known by the markup around them, and others only once lines are joined. */
function redacted(text: string, from: Passage['from']): string {
  const redactor = new Redactor();
  return redactor.text(proseOf(redactor.text(text), from));
}

function contextOf(call: Call, before: string, from: Passage['from']): string | undefined {
  if (from === 'revert') return preview(redacted(before, 'commit'), CONTEXT_CHARS);
  const last = preview(redacted(before, 'reply').split('\n').at(-1)!, CONTEXT_CHARS);
  return isRecalled(call, last) ? undefined : last;
}
