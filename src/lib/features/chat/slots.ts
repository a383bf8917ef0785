/** Takes a function's arguments from the words of a request. Nothing is ever made up. */
import { isStopWord } from '../../text/language';
import type { FunctionName } from './functions';
import { idsIn, unquoted, words } from './request';
import { EDGE_CUES, NAMES_A_PART, REMOVES, TAG_FILLER } from './vocabulary';

/** What parts the instruction from a new text, after the number. */
const BEFORE_TEXT =
  /\s*:\s+|\s+(?=["“„])|,?\s+(?:to (?:say|read)(?: that)?|so (?:that )?it (?:says|reads)(?: that)?|(?<=should )(?:read|say)(?: that)?|(?<=(?:soll|muss|sollte) )(?:lauten|heißen)|to|with|zu|auf|in|durch)(?::\s*|\s+)(?!#\d+\W*$)/iu;
const MAX_TAG_WORDS = 6;

export interface Parts {
  /** The instruction alone, without a text that it carries. */
  head: string;
  /** As it was typed. */
  text?: string;
}

export function partsOf(body: string, typed: string): Parts {
  const cut = (source: string, number: RegExp): [string, string] | undefined => {
    const found = number.exec(source);
    const from = found ? found.index + found[0].length : 0;
    const gap = found && BEFORE_TEXT.exec(source.slice(from));
    if (!gap) return undefined;
    const end = from + gap.index + gap[0].length;
    return [source.slice(0, end).trim(), source.slice(end)];
  };
  const [head = body, rest] = cut(body, /#\d+/) ?? [];
  const text = rest && unquoted(cut(typed, /\d+/)?.[1] ?? rest);
  // "Link #4 to #9 as related" carries no text.
  return rest && /^(?:the )?#\d/.test(rest) ? { head: body } : { head, text };
}

function tagsIn(body: string): string[] | undefined {
  const quoted = [...body.matchAll(/["“„`]([^"“”„`]+)["”“`]/gu)].map(([, tag]) => tag!.trim());
  const whole = new RegExp(`^(?:${TAG_FILLER.source})$`, 'iu');
  const bare = body
    .split(/[\s,;]+/)
    .filter((word) => !/^#\d+\W*$/.test(word))
    .map((word) => word.replace(/^['#]|['.!:]+$/g, ''))
    .filter((word) => /[\p{L}\p{N}]/u.test(word) && !whole.test(word));
  // What is left of a sentence about tags is no list of them.
  const prose = bare.length > 1 && bare.some((word) => isStopWord(word.toLowerCase()));
  if (prose && quoted.length === 0) return undefined;
  const tags = quoted.length > 0 ? quoted : bare;
  return tags.length > 0 && tags.length <= MAX_TAG_WORDS ? [...new Set(tags)] : undefined;
}

/** Undefined where the request lacks what the function needs. */
export function argumentsOf(name: FunctionName, body: string, parts: Parts): object | undefined {
  const ids = idsIn(name === 'update' ? parts.head : body);
  const [first, second] = ids;
  if (ids.length !== (name === 'link' || name === 'merge' ? 2 : 1)) return undefined;
  switch (name) {
    case 'get':
    case 'history':
    case 'close':
      return { memory_id: first };
    case 'delete':
      return NAMES_A_PART.test(body) ? undefined : { memory_id: first };
    case 'update':
      return parts.text && !/^(?:done|closed|erledigt)\W*$/i.test(parts.text)
        ? { memory_id: first, content: parts.text }
        : undefined;
    case 'tag':
    case 'untag': {
      const tags = tagsIn(body);
      return tags && { memory_id: first, tags };
    }
    case 'merge':
      return { source_id: first, target_id: second };
    case 'link': {
      if (REMOVES.test(body)) return undefined;
      const edge_type = EDGE_CUES.find(([, cue]) => cue.test(body))?.[0] ?? 'related_to';
      const passive = words('by|durch').test(body);
      return { from_id: passive ? second : first, to_id: passive ? first : second, edge_type };
    }
    default:
      return undefined;
  }
}
