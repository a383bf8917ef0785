/** From an intent and the places of its arguments to a call. Every argument is the user's own words. */
import { textOf, type Span } from '../../text/spans';
import type { FunctionName } from './functions';
import type { Parse, Slot } from './parser';
import { QUOTED } from './tokens';

/** A question, a refusal such as "don't delete #4", what chat cannot do, and anything else. */
export const BARE_INTENTS = ['ask', 'keep', 'beyond', 'other'];
/** `unnamed` is a change to a memory that is described, and has no number. */
export const READING_INTENTS = [...BARE_INTENTS, 'unnamed', 'search', 'digest', 'get', 'history'];

/** Still to be checked with `parseCall`. */
export interface LooseCall {
  function: FunctionName;
  arguments: object;
}

export const ANSWER = { function: 'answer', arguments: {} } as const;

/** The one sort of question that asks for something to be done. */
export const POLITE =
  /\b(?:(?:can|could|would|will|chance) (?:you|u)|you could|mind|(?:kannst|k(?:ö|oe)nntest|w(?:ü|ue)rdest|magst) du|kannste|w(?:ä|ae)rst du|(?:können|könnten|würden) sie)\b/iu;
const WHOLLY_QUOTED = new RegExp(`^(?:${QUOTED.source})\\.?$`, 'u');
const TAG = new RegExp(`${QUOTED.source}|[^\\s,;&+]+`, 'gu');

export function idsIn(text: string): number[] {
  const found = [...text.matchAll(/(?<![\w&])#(\d{1,9})\b/g)].map(([, id]) => Number(id));
  return [...new Set(found)];
}

export const isAnnounced = (message: string, text?: Span): boolean =>
  text !== undefined && message.slice(0, text.start).trimEnd().endsWith(':');

const unquoted = (text: string): string =>
  WHOLLY_QUOTED.test(text) ? text.replace(/\.$/, '').slice(1, -1).trim() : text;

function tagsIn(text: string): string[] {
  const words = (text.match(TAG) ?? []).filter((word) => !/^(?:and|und)$/i.test(word));
  return [...new Set(words.map((word) => unquoted(word).replace(/^#/, '')))];
}

/** Undefined where an "it" stands for no memory. `focus` is the one that the last turn was about. */
export function callOf(
  message: string,
  { intent, spans }: Omit<Parse, 'probability'>,
  focus?: number,
): LooseCall | undefined {
  const raw = (slot: Slot): string => (spans[slot] ? textOf(message, spans[slot]) : '');
  const said = (slot: Slot): string => unquoted(raw(slot));
  const number = (slot: Slot): number | undefined => {
    const digits = /\d+/.exec(raw(slot));
    if (digits) return Number(digits[0]);
    const before = idsIn(message.slice(0, spans[slot]?.start));
    return before.length > 1 ? undefined : (before[0] ?? focus);
  };
  const [memory_id, from, to] = [number('id'), number('from'), number('to')];
  if ((spans.id && memory_id === undefined) || (spans.from && [from, to].includes(undefined)))
    return undefined;

  const [name, sort] = intent.split('.') as [FunctionName | 'unnamed', string?];
  const call = (args: object): LooseCall => ({ function: name as FunctionName, arguments: args });
  // Backticks around a whole text are Markdown, and stay.
  const text = raw('text').startsWith('`') ? raw('text') : said('text');
  // The parser leaves out the mark that ends a message. A "?" may be that of "can you …".
  const asked =
    isAnnounced(message, spans.text) && !POLITE.test(message.slice(0, spans.text?.start));
  const mark = [...(asked ? '.!?' : '.')].find((end) => message.endsWith(text + end));
  const content = text + (mark ?? '');
  switch (name) {
    case 'unnamed':
    case 'search':
      return { function: 'search', arguments: { query: said('topic') } };
    case 'digest':
      return call({ topic: said('topic') });
    case 'create':
      return call({ content, kind: sort });
    case 'update':
    case 'append':
      return call({ memory_id, content });
    case 'replace':
      return call({ memory_id, from: said('old'), to: said('new') });
    case 'tag':
    case 'untag':
      return call({ memory_id, tags: tagsIn(raw('tags')) });
    case 'move':
      return call({ memory_id, project: said('project') });
    case 'link':
      return call({ from_id: from, to_id: to, edge_type: sort });
    case 'merge':
      return call({ source_id: from, target_id: to });
    default:
      return spans.id ? call({ memory_id }) : ANSWER;
  }
}
