/** The engine's two parts in a turn: finding the function that a message asks for, and running it. */
import type { Proposal } from '../../model/conversation';
import type { Prompt } from '../../model/ports';
import { head } from '../../shared/preview';
import type { Store } from '../../store/store';
import type { Call } from '../call';
import { propose } from './changes';
import { choicePrompt, readChoice } from './choose';
import { isChange, parseCall, type FunctionCall } from './functions';
import { matchRequest } from './match';
import { read, type Reading } from './reads';
import { findSources, followsUp } from './sources';

const TOPIC_CHARS = 600;

/** `reply` is the language model's answer to `prompt`, once it has been asked. */
export async function routeMessage(
  store: Store,
  message: string,
  focus?: number,
  reply?: string,
): Promise<{ call: FunctionCall; settled: boolean; prompt: Prompt; hint?: string }> {
  const prompt = choicePrompt(message);
  if (reply !== undefined) return { call: readChoice(message, reply), settled: true, prompt };
  const embedder = await store.models.embedder(store.embeddings.active);
  const { call, settled, hint } = await matchRequest(message, embedder, focus);
  return { call: parseCall(call), settled, prompt, hint };
}

export async function runFunction(
  call: Call,
  args: { call: unknown; message: string; earlier?: string; project?: string },
): Promise<Reading & { proposal?: Proposal; topic?: string }> {
  const { message, earlier, project = call.project } = args;
  const request = parseCall(args.call);
  if (isChange(request))
    return { text: '', sources: [], proposal: propose(call.store.present, request, project) };
  if (request.function !== 'answer')
    return { ...(await read(request, project, call)), topic: head(message, TOPIC_CHARS) };
  const topic = earlier && followsUp(message) ? `${message} ${earlier}` : message;
  return {
    text: '',
    ...(await findSources(call.store, topic, project)),
    topic: head(topic, TOPIC_CHARS),
  };
}
