/**
 * Picks the function for a message without a language model. Its numbers and tags say which
 * functions it can mean, cue words and the embedder which one it does. Only the user's own words
 * are read, so nothing stored can take part.
 */
import type { Embedder } from '../../model/ports';
import { cosine } from '../../store/indexes/vector-index';
import { isStopWord } from '../../text/language';
import { head as start } from '../../shared/preview';
import { queryTerms } from '../../text/terms';
import { FUNCTIONS, NAMES, type FunctionName } from './functions';
import { onlyAsks } from './mood';
import { idsIn, opening, readWording, unquoted, WH, type Wording } from './request';
import { argumentsOf, partsOf } from './slots';
import { ASKS_TO_SEE, CUES, EXAMPLES, NEGATION, OPENINGS, REMOVES } from './vocabulary';

export interface Match {
  /** Still to be checked with `parseCall`. */
  call: { function: FunctionName; arguments: object };
  /** False where a language model may know better. A question is always settled. */
  settled: boolean;
  /** What the user could say to get further. */
  hint?: string;
}

const MIN_SIMILARITY = 0.6;
/** A clause with more words of its own than this speaks of a memory, and orders nothing. */
const MAX_ORDER_TERMS = 4;
const MAX_HEAD_CHARS = 200;
const ANSWER = { function: 'answer', arguments: {} } as const;
const BEFORE_TOPIC = /\s*:\s+|,?\s+(?:that|dass|about|regarding|on|for|of|zu[mr]?|über|nach)\s+/iu;

const examples = new Map<string, Promise<Float32Array[][]>>();

export async function matchRequest(
  text: string,
  embedder: Embedder | null,
  focus?: number,
): Promise<Match> {
  const wording = readWording(text, focus);
  const match = wording.question ? undefined : await matchOrder(wording, embedder);
  if (match && !(FUNCTIONS[match.call.function].changes && onlyAsks(text, focus))) return match;
  return { call: readFor(wording.body) ?? ANSWER, settled: true };
}

async function matchOrder(wording: Wording, embedder: Embedder | null): Promise<Match> {
  const { body, typed } = wording;
  for (const [name, pattern] of OPENINGS) {
    const match = pattern.test(typed) && withText(name, typed.replace(pattern, ''));
    if (match) return match;
  }
  if (idsIn(body).length > 0) return matchNumbered(wording, embedder);

  if (
    opening(REMOVES.source).test(body) ||
    /^(?:update|tag|close|merge|ändere|schließe) /i.test(body)
  ) {
    const query = body.replace(/^\S+\s*/, '') || body;
    const hint = 'To change a memory, name it by its number, as in “delete #42”.';
    return { call: { function: 'search', arguments: { query } }, settled: true, hint };
  }
  const gap = BEFORE_TOPIC.exec(typed);
  const name =
    gap && (await nearest(embedder, typed.slice(0, gap.index), ['create', 'search', 'digest']));
  const match = name && withText(name, typed.slice(gap.index + gap[0].length));
  return match || { call: ANSWER, settled: false };
}

function readFor(body: string): Match['call'] | undefined {
  const [memory_id, other] = idsIn(body);
  if (!memory_id || other) return undefined;
  if (ASKS_TO_SEE.test(body)) return { function: 'get', arguments: { memory_id } };
  const past = CUES.some(([name, cue]) => name === 'history' && cue.test(body));
  return past ? { function: 'history', arguments: { memory_id } } : undefined;
}

function withText(name: FunctionName | 'todo', rest: string): Match | undefined {
  const text = unquoted(rest.replace(/^\s*[:,–—-]?\s*/u, ''));
  const { body } = readWording(text);
  if (!text || /^#\d+\W*$/.test(body)) return undefined;
  const settle = (call: Match['call']): Match => ({ call, settled: true });
  if (name === 'create' || name === 'todo') {
    // "Remember why we left" asks, with or without its question mark.
    if (!/^\s*:/.test(rest) && opening(WH).test(text)) return settle(ANSWER);
    const kind = name === 'todo' ? name : 'note';
    return settle({ function: 'create', arguments: { content: text, kind } });
  }
  if (/#\d/.test(text)) return undefined;
  const topic = text.replace(/(?:\s+zusammen)?[.!]*$/, '') || text;
  return settle({ function: name, arguments: name === 'search' ? { query: topic } : { topic } });
}

async function matchNumbered({ body, typed }: Wording, embedder: Embedder | null): Promise<Match> {
  const parts = partsOf(body, typed);
  const fitting = NAMES.filter((name) => argumentsOf(name, body, parts));
  const clauses = parts.head.split(/[,;.]\s|\s[–—-]\s/u);
  const order = clauses.find((clause) => /#\d/.test(clause)) ?? parts.head;
  if (NEGATION.test(order)) return { call: ANSWER, settled: true };
  const wordy = queryTerms(order).filter((term) => !isStopWord(term) && !/^\d/.test(term));
  const mayMean = (name: FunctionName): boolean =>
    fitting.includes(name) &&
    (!FUNCTIONS[name].changes || name.endsWith('tag') || wordy.length <= MAX_ORDER_TERMS);

  const cuedIn = (text: string): FunctionName[] =>
    CUES.filter(([, cue]) => cue.test(text)).map(([name]) => name);
  // The order may go on after "in" or "to", and German puts its verb after a quotation.
  const unquotedBody = body.replace(/["“„][^"“”„]*["”“]|:\s[^]*/gu, '…');
  const goesOn = /["“„]/u.test(body) || (parts.text ?? '').split(' ').length <= 2;
  const cued = [order, ...clauses, ...(goesOn ? [unquotedBody] : [])].flatMap(cuedIn);
  const refused = NEGATION.test(parts.head) || (goesOn && NEGATION.test(unquotedBody));
  if (refused && !cued.includes('update')) return { call: ANSWER, settled: true };
  const name = /^#\d+\W*$/.test(body)
    ? 'get'
    : (cued.find(mayMean) ??
      (cued.length === 0 ? await nearest(embedder, parts.head, NAMES.filter(mayMean)) : undefined));
  if (name)
    return { call: { function: name, arguments: argumentsOf(name, body, parts)! }, settled: true };
  const hint = cued.some((cue) => FUNCTIONS[cue].changes)
    ? 'Nothing was changed. Ask for one change at a time, as in “delete #42” or “change #42 to: …”.'
    : undefined;
  return { call: ANSWER, settled: false, hint };
}

/** The function among these whose example is nearest, if that is near enough. */
async function nearest(
  embedder: Embedder | null,
  instruction: string,
  among: FunctionName[],
): Promise<FunctionName | undefined> {
  if (!embedder || !instruction.trim()) return undefined;
  if (!examples.has(embedder.id)) {
    const embedding = Promise.all(NAMES.map((name) => embedder.embed(EXAMPLES[name])));
    examples.set(embedder.id, embedding);
    embedding.catch(() => examples.delete(embedder.id));
  }
  const known = await examples.get(embedder.id)!;
  const ids = idsIn(instruction);
  const masked = instruction.replace(/#(\d+)/g, (_, id) => `#${ids.indexOf(Number(id)) + 1}`);
  const [vector] = await embedder.embed([start(masked, MAX_HEAD_CHARS)]);
  const [best] = NAMES.map((name, index) => ({
    name,
    similarity: Math.max(...known[index]!.map((example) => cosine(example, vector!))),
  }))
    .filter(({ name }) => name === 'answer' || among.includes(name))
    .sort((a, b) => b.similarity - a.similarity);
  return best && best.name !== 'answer' && best.similarity >= MIN_SIMILARITY
    ? best.name
    : undefined;
}
