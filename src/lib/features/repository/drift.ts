/** How notes stand to the caller's checkout. That is worked out on every reading, and never stored. */
import { liveText } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { invalid, MemoraError } from '../../shared/errors';
import { preview } from '../../shared/preview';
import type { Anchored, Drift, Drifted } from '../../shared/repository';
import { namesIn } from '../../text/code-names';
import { Redactor, redactPart } from '../../text/redact';
import type { Call } from '../call';
import { anchorsOf, areOfOneRepository, isAboutCheckout } from './anchors';
import { standingsOfNotes } from './branches';

/** By uid, for the notes that have any. */
export type Drifts = Map<string, Drift[]>;

const NOW_CHARS = 240;

export async function driftOf(
  call: Call,
  memories: Memory[],
  anchored?: Map<string, Anchored>,
): Promise<Drifts> {
  if (!call.repository) return new Map();
  const held = anchored ?? (await anchorsOf(call, memories));
  const notes = memories.flatMap((memory) => {
    const own = held.get(memory.uid);
    // What an outdated statement names is no longer the note's concern.
    const text = own ? liveText(memory) : '';
    const anchors = own?.anchors.filter(({ name }) => text.includes(name)) ?? [];
    return own && (anchors.length > 0 || own.pending) ? [{ memory, ...own, anchors }] : [];
  });
  if (notes.length === 0) return new Map();
  const found = await call.repository.drift(
    notes.map(({ marks, anchors, pending }) => ({ marks, anchors, pending })),
  );
  return new Map(
    notes.flatMap((note, place) => {
      const pathOf = (name: string): string => note.anchors.find((one) => one.name === name)!.path;
      const drift = found?.[place]?.map((drifted) => toDrift(drifted, pathOf(drifted.name)));
      return drift?.length ? [[note.memory.uid, drift] as const] : [];
    }),
  );
}

/** For a hook, whose notes are worth more without their drift than not at all. */
export async function driftIfKnown(call: Call, memories: Memory[]): Promise<Drifts> {
  try {
    // This puts on record which of their branches have landed.
    const [drifts] = await Promise.all([driftOf(call, memories), standingsOfNotes(call, memories)]);
    return drifts;
  } catch (error) {
    if (error instanceof MemoraError) return new Map();
    throw error;
  }
}

export function toDrift({ name, state, current, code }: Drifted, path?: string): Drift {
  if (!current) return { anchor: name, state };
  const place = new Redactor().text(current.path);
  if (!code) return { anchor: name, state, now: place };
  return { anchor: name, state, now: (current.path === path ? '' : `${place}: `) + excerpt(code) };
}

/** A long definition goes on at its first change. It is redacted whole, before anything is cut. */
function excerpt({ lines, from }: NonNullable<Drifted['code']>): string {
  const whole = lines.join('\n');
  const part = (start: number, end: number): string => redactPart(whole, { start, end }).text;
  if (from < 2 || whole.length <= NOW_CHARS) return preview(part(0, whole.length), NOW_CHARS);
  const change = lines.slice(0, from).join('\n').length;
  const first = preview(part(0, lines[0]!.length), NOW_CHARS / 3);
  return preview(`${first}\n…${part(change, whole.length)}`, NOW_CHARS);
}

/** The anchors of a note that still holds, as the checkout has them today. What has moved is followed. */
export async function confirmed(call: Call, memory: Memory): Promise<Anchored> {
  const { repository, store } = call;
  const { content } = memory;
  const names = namesIn(content) ?? { paths: [], symbols: [], words: [] };
  const [fresh] = (isAboutCheckout(call, memory) && (await repository?.anchor([{ names }]))) || [];
  if (!fresh) {
    throw invalid(
      'confirm',
      `#${memory.number} can only be confirmed in a git checkout of its project, "${memory.project}".`,
    );
  }
  const held = store.anchors.of([memory.uid]).get(memory.uid);
  const [drifted = []] = (held && (await repository?.drift([held]))) || [];
  if (held && drifted.length === 0 && !areOfOneRepository(held, fresh)) return fresh;
  const followed = (held?.anchors ?? []).flatMap((anchor) => {
    const drift = drifted.find(({ name }) => name === anchor.name);
    return drift ? (drift.current ?? []) : anchor;
  });
  const isNew = (name: string): boolean => !followed.some((anchor) => anchor.name === name);
  const isOpen = (name: string): boolean => !held?.anchors.some((anchor) => anchor.name === name);
  const { pending } = fresh;
  return {
    marks: fresh.marks,
    anchors: [...followed, ...fresh.anchors.filter(({ name }) => isNew(name))],
    pending: pending && {
      paths: pending.paths.filter((readings) => readings.every(isOpen)),
      symbols: pending.symbols.filter(isOpen),
      words: pending.words.filter(isOpen),
    },
  };
}
