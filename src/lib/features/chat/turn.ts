/** The engine's two parts in a turn: finding the function that a message asks for, and running it. */
import type { Choice, Proposal } from '../../model/conversation';
import type { Prompt } from '../../model/ports';
import { head } from '../../shared/preview';
import type { Call } from '../call';
import { propose } from './changes';
import { labelOf } from './choices';
import { choicePrompt, readChoice } from './choose';
import { isChange, parseCall, type FunctionCall } from './functions';
import { matchRequest } from './match';
import { createParser, type Grammar, type Parser } from './parser';
import { read, type Reading } from './reads';
import { findSources, followsUp } from './sources';

const TOPIC_CHARS = 600;

export interface Route {
  call: FunctionCall;
  /** False where a language model may know better. */
  settled: boolean;
  /** What asks that model. */
  prompt: Prompt;
  /** Where these are not empty, the user is asked before anything runs. */
  choices: Choice[];
  hint?: string;
}

let parser: Parser | undefined;

/** `reply` is the language model's answer to `prompt`, once it has been asked. */
export async function routeMessage(
  message: string,
  focus?: number,
  reply?: string,
): Promise<Route> {
  parser ??= createParser((await import('./intents.weights.json')).default as Grammar);
  const { settled, hint, ...match } = matchRequest(parser, message, focus);
  const [call, prompt] = [parseCall(match.call), choicePrompt(message)];
  const offered = (calls: FunctionCall[]): Choice[] =>
    calls.filter(isChange).map((one) => ({ label: labelOf(one), call: one }));
  if (reply === undefined)
    return { call, settled, prompt, hint, choices: offered((match.choices ?? []).map(parseCall)) };
  const picked = readChoice(message, reply);
  const unasked = isChange(picked) && settled && !isChange(call);
  // A model's pick is a guess, so a change is only offered.
  return unasked
    ? { call, settled, prompt, choices: [] }
    : { call: picked, settled: true, prompt, choices: offered([picked]) };
}

export async function runFunction(
  call: Call,
  args: { call: unknown; message: string; earlier?: string; project?: string },
): Promise<Reading & { proposal?: Proposal; topic?: string }> {
  const { message, earlier, project = call.project } = args;
  const request = parseCall(args.call);
  if (isChange(request))
    return { text: '', sources: [], proposal: propose(call, request, project) };
  if (request.function !== 'answer')
    return { ...(await read(request, project, call)), topic: head(message, TOPIC_CHARS) };
  const topic = earlier && followsUp(message) ? `${message} ${earlier}` : message;
  return {
    text: '',
    ...(await findSources(call.store, topic, project)),
    topic: head(topic, TOPIC_CHARS),
  };
}
