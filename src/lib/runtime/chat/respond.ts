/** One turn of a conversation, from the message to the answer or the proposal. It changes no memory. */
import { answerPrompt, checkCitations, type Exchange } from '../../features/counsel/answer';
import type { Choice, Turn } from '../../model/conversation';
import type { Route } from '../../features/chat/turn';
import { malformed, tokensOf } from '../../features/counsel/reply';
import { MemoraError, messageOf } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { LanguageModel } from '../../model/ports';
import type { EngineClient } from '../engine/client';

export interface Setting {
  engine: Pick<EngineClient, 'call'>;
  model: LanguageModel | undefined;
  project?: string;
  signal?: AbortSignal;
}

export const NOTHING_STORED = 'Nothing is stored about that.';
const REMEMBERED_TURNS = 3;
const AS_A_QUESTION: Choice = {
  label: 'Take it as a question',
  call: { function: 'answer', arguments: {} },
};

export function newTurn(message: string): Turn {
  return { id: crypto.randomUUID(), message, uids: [], text: '', sources: [], notices: [] };
}

/** What is saved until the answer is there, and stays if the page is closed first. */
export function unanswered(turn: Turn): Turn {
  return { ...turn, text: 'This has not been answered.', choices: [{ label: 'Ask again' }] };
}

/** The matcher's choice, or where that is not settled the model's. `problem` is why the model's failed. */
export async function route(
  { engine, model, signal }: Setting,
  message: string,
  focus?: number,
): Promise<Route & { problem?: unknown }> {
  const matched = await engine.call('app_chat_route', { message, focus });
  const { prompt } = matched;
  if (matched.settled || !model || tokensOf(prompt.messages) + prompt.maxTokens > model.context)
    return matched;
  try {
    const reply = await model.complete(prompt, { signal });
    const chosen = await engine.call('app_chat_route', { message, reply });
    return chosen.call.function === 'answer' ? matched : chosen;
  } catch (error) {
    signal?.throwIfAborted();
    return { ...matched, problem: error };
  }
}

/** Reports each stage of the turn through `show`, a failure too. `chosen` is the call that the user picked. */
export async function respond(
  setting: Setting,
  start: Turn,
  earlier: Turn[],
  show: (turn: Turn) => void,
  chosen?: Choice['call'],
): Promise<Turn> {
  let turn = start;
  const update = (change: Partial<Turn>): void => show((turn = { ...turn, ...change }));
  const notice = (...more: (string | false | undefined)[]): void =>
    update({ notices: [...turn.notices, ...more.flatMap((text) => text || [])] });
  const { engine, model, project, signal } = setting;
  const { message } = turn;
  const last = earlier.at(-1);
  try {
    if (message.length > LIMITS.queryChars)
      throw new MemoraError(
        'too_long',
        `A message may have ${LIMITS.queryChars.toLocaleString('en')} characters. Shorten it.`,
      );
    const routed = chosen ? undefined : await route(setting, message, focusOf(last));
    const { hint, problem, choices = [] } = routed ?? {};
    const call = chosen ?? routed!.call;
    if (choices.length > 0) {
      update({ text: 'What did you mean?', choices: [...choices, AS_A_QUESTION] });
      return turn;
    }
    notice(hint, Boolean(problem) && `${messageOf(problem)} Your message was taken as a question.`);
    // One wait is enough.
    const silent = problem instanceof MemoraError && problem.code === 'endpoint_silent';
    const {
      proposal,
      warnings = [],
      ...found
    } = await engine.call('app_chat_run', { call, message, earlier: last?.topic, project });
    const uids = [...found.sources, ...(proposal?.targets ?? [])].map(({ uid }) => uid);
    // A follow-up's topic holds the words of the message before it.
    if (found.topic && !message.startsWith(found.topic)) uids.push(...(last?.uids ?? []));
    update({ ...found, uids, change: proposal && { ...proposal, state: 'proposed' } });
    notice(...warnings);
    if (proposal) return turn;

    const written = call.function === 'answer' || call.function === 'digest';
    if (hint) update({ text: '' });
    else if (found.sources.length === 0) update({ text: NOTHING_STORED });
    else if (!written || !model || silent)
      update({ text: found.text || (written ? 'These memories match.' : '') });
    else {
      const history = earlier.filter((one) => one.model && !one.problem).slice(-REMEMBERED_TURNS);
      update({ text: '', uids: [...new Set([...uids, ...history.flatMap((one) => one.uids)])] });
      const invented = await write(model, turn, history, signal, update);
      notice(
        invented.length > 0 &&
          `The model cited ${invented.length === 1 ? 'a memory' : 'memories'} that it was not shown. Check its answer against the sources.`,
      );
    }
  } catch (error) {
    if (signal?.aborted) notice('Stopped.');
    else update({ problem: messageOf(error) });
  }
  return turn;
}

/** Streams the answer, and gives the numbers that the model made up. */
async function write(
  model: LanguageModel,
  { message, sources }: Turn,
  history: Turn[],
  signal: AbortSignal | undefined,
  update: (change: Partial<Turn>) => void,
): Promise<number[]> {
  const exchanges = history.map((one): Exchange => ({ question: one.message, answer: one.text }));
  const attempt = async (room: number): Promise<number[]> => {
    const { prompt, used } = answerPrompt(message, sources, exchanges, model.context, room);
    const onText = (text: string): void =>
      // The digits of a citation may be still to come.
      update({
        text: checkCitations(text.replace(/#\d*$/, ''), used).text,
        sources: used,
        model: model.name,
      });
    const reply = await model.complete(prompt, { signal, onText });
    if (!reply.trim()) throw malformed(reply, 'it was empty.');
    const { text, invented } = checkCitations(reply, used);
    update({ text, sources: used, model: model.name });
    return invented;
  };
  return attempt(model.context).catch((error: unknown) => {
    // Tokens are only estimated, and a server may have less context than the settings say.
    if (error instanceof MemoraError && error.code === 'context_exceeded')
      return attempt(Math.floor(model.context / 2)).catch(() => Promise.reject(error));
    throw error;
  });
}

function focusOf(turn: Turn | undefined): number | undefined {
  const ids = new Set((turn?.change?.targets ?? turn?.sources)?.map(({ id }) => id));
  return ids.size === 1 ? [...ids][0] : undefined;
}
