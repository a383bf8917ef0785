/** What the chat view asks of the engine. None of these changes a memory. */
import { z } from 'zod';
import { compare } from '../judge/compare';
import { outcomeOf, planEqual, planJudged } from '../features/absorb/plan';
import type { Proposal, Turn } from '../model/conversation';
import { MemoraError } from '../shared/errors';
import { LIMITS } from '../shared/limits';
import * as inputs from './inputs';
import { operation } from './operation';
import { Redactor } from '../text/redact';
import { head } from '../shared/preview';
import { propose, stateOf } from '../features/chat/changes';
import { choicePrompt, readChoice } from '../features/chat/choose';
import { Counsel } from '../features/counsel/counsel';
import { isChange, parseCall } from '../features/chat/functions';
import { matchRequest } from '../features/chat/match';
import { read, type Reading } from '../features/chat/reads';
import { withSecondOpinions } from '../features/counsel/second-opinion';
import { findSources, followsUp } from '../features/counsel/sources';

const people = { effect: 'reads', audience: 'people' } as const;
const message = z.string().trim().min(1).max(LIMITS.queryChars);
const conversation = z.string().regex(/^[\w-]{1,64}$/, 'is not the id of a conversation.');
const TOPIC_CHARS = 600;

const route = operation({
  ...people,
  name: 'app_chat_route',
  description: 'The function that a message asks for, and the prompt that asks a model instead.',
  input: { message, focus: inputs.id.optional(), reply: z.string().optional() },
  async run({ message, focus, reply }, { store }) {
    const prompt = choicePrompt(message);
    if (reply !== undefined)
      return { call: readChoice(message, reply), settled: true, prompt, hint: undefined };
    const embedder = await store.models.embedder(store.embeddings.active);
    const { call, settled, hint } = await matchRequest(message, embedder, focus);
    return { call: parseCall(call), settled, prompt, hint };
  },
});

const run = operation({
  ...people,
  name: 'app_chat_run',
  description: 'Runs a function that reads, or gives the proposal for one that changes.',
  input: {
    call: z.record(z.string(), z.unknown()),
    message,
    earlier: z.string().optional().describe('The topic of the last question.'),
    project: inputs.readProject,
  },
  async run(args, call): Promise<Reading & { proposal?: Proposal; topic?: string }> {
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
  },
});

const state = operation({
  ...people,
  name: 'app_chat_state',
  description: 'A digest of some memories, to tell whether they changed.',
  input: { uids: z.array(z.string()).default([]), created: inputs.id.optional() },
  run({ created, ...args }, { store: { present } }) {
    const uids = created ? [present.requireAny(created).uid] : args.uids;
    return { uids, basis: stateOf(present, uids) };
  },
});

const saved = operation({
  ...people,
  name: 'app_chat_saved',
  description: 'The saved conversations, and the turns of one.',
  input: { conversation: conversation.optional() },
  run: ({ conversation: id }, { store: { conversations } }) => ({
    conversations: conversations.list(),
    turns: id ? conversations.turnsOf(id) : [],
  }),
});

const save = operation({
  name: 'app_chat_save',
  description: 'Saves a turn of a conversation. Without a turn, deletes the conversation.',
  effect: 'writes',
  audience: 'people',
  input: {
    conversation,
    turn: z.looseObject({ id: z.string(), uids: z.array(z.string()) }).optional(),
  },
  run({ conversation: id, turn }, { store }) {
    if (turn)
      store.conversations.save(id, new Redactor().value(turn) as unknown as Turn, store.now());
    else store.conversations.delete(id);
    return { status: turn ? 'saved' : 'deleted' };
  },
});

const judgePair = operation({
  ...people,
  name: 'app_chat_judge',
  description:
    'What absorb would do with a fact beside one stored text, without and with the second judge.',
  input: { stored: inputs.content, fact: inputs.content },
  async run({ stored, fact: content }, { store }) {
    const fact = { project: 'evaluation', content, tags: [], metadata: {} };
    const match = { ...fact, content: stored, uid: 'stored', similarity: 1 };
    const judge = await store.models.judge();
    if (!judge)
      throw new MemoraError('no_judge', `This needs the judge, and ${store.whyMissing('judge')}`);
    const equal = stored === content ? planEqual(fact, [match]) : undefined;
    const comparisons = await compare(judge, content, [match]);
    const counsel = new Counsel(store.models, { onTrial: true });
    const second = await withSecondOpinions(counsel, fact, comparisons, judge.card);
    const labelOf = (read: typeof comparisons): string =>
      outcomeOf(equal ?? planJudged(fact, read, judge.card)).label;
    return {
      alone: labelOf(comparisons),
      together: labelOf(second),
      answered: Boolean(second[0]!.opinion),
      problem: counsel.problem,
    };
  },
});

export const CHAT_OPERATIONS = [route, run, state, saved, save, judgePair] as const;
