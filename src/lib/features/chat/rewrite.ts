/** A memory's text after a change to a part of it. */
import { placesOf } from '../../model/lineage';
import type { Memory } from '../../model/memory';
import { invalid } from '../../shared/errors';
import { quoted } from './choices';

/** The part must be there once, as whole words. Where it is not there as typed, case does not count. */
export function withReplaced({ number, content }: Memory, from: string, to: string): string {
  // Letter by letter, so that every place stays where it is.
  const folded = (text: string): string =>
    text.replace(/\p{Lu}/gu, (letter) => letter.toLowerCase().slice(0, letter.length));
  const [part = from, places = []] =
    [from, from.normalize('NFC'), from.normalize('NFD')]
      .flatMap((form) => [
        [form, placesOf(content, form)] as const,
        [form, placesOf(folded(content), folded(form))] as const,
      ])
      .find(([, found]) => found.length > 0) ?? [];
  const [at] = places;
  if (at === undefined)
    throw invalid('from', `#${number} does not contain ${quoted(from)}, so nothing was changed.`);
  if (places.length > 1)
    throw invalid(
      'from',
      `#${number} contains ${quoted(from)} ${places.length} times. Quote more words around the one that you mean.`,
    );
  const [before, after] = [content.slice(0, at), content.slice(at + part.length)];
  if (to) return before + to + after;
  const rest = (before.replace(/ $/, /^[\s.,;:!?]|^$/.test(after) ? '' : ' ') + after).trim();
  if (!rest) throw invalid('from', `That is all of #${number}. To remove it, delete it.`);
  return rest;
}

export function withAppended({ content }: Memory, sentence: string): string {
  const text = content.trimEnd();
  // A sentence must not run into a list's last item or a block of code.
  if (text.includes('\n')) return `${text}\n\n${sentence}`;
  return `${text}${/[.!?:…。！？]["”')]?$/u.test(text) ? '' : '.'} ${sentence}`;
}
