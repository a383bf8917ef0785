/** What the chat view asks of the engine. None of these changes a memory. */
import { z } from 'zod';
import { tryPair } from '../features/chat/trial';
import { routeMessage, runFunction } from '../features/chat/turn';
import type { Turn } from '../model/conversation';
import { LIMITS } from '../shared/limits';
import * as inputs from './inputs';
import { operation, readByPeople } from './operation';
import { Redactor } from '../text/redact';
import { stateOf } from '../features/chat/changes';

const message = z.string().trim().min(1).max(LIMITS.queryChars);
const conversation = z.string().regex(/^[\w-]{1,64}$/, 'is not the id of a conversation.');

const route = operation({
  ...readByPeople,
  name: 'app_chat_route',
  description: 'The function that a message asks for, and the prompt that asks a model instead.',
  input: { message, focus: inputs.id.optional(), reply: z.string().optional() },
  run: ({ message, focus, reply }) => routeMessage(message, focus, reply),
});

const run = operation({
  ...readByPeople,
  name: 'app_chat_run',
  description: 'Runs a function that reads, or gives the proposal for one that changes.',
  input: {
    call: z.record(z.string(), z.unknown()),
    message,
    earlier: z.string().optional().describe('The topic of the last question.'),
    project: inputs.readProject,
  },
  run: (args, call) => runFunction(call, args),
});

const state = operation({
  ...readByPeople,
  name: 'app_chat_state',
  description: 'A digest of some memories, to tell whether they changed.',
  input: {
    uids: z.array(z.string()).default([]),
    created: inputs.id.optional(),
    by_uid: z.boolean().default(false),
  },
  run({ created, ...args }, { store: { present } }) {
    const uids = created ? [present.requireAny(created).uid] : args.uids;
    return { uids, basis: stateOf(present, uids, args.by_uid) };
  },
});

const saved = operation({
  ...readByPeople,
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
  ...readByPeople,
  name: 'app_chat_judge',
  description:
    'What absorb would do with a fact beside one stored text, without and with the second judge.',
  input: { stored: inputs.content, fact: inputs.content },
  run: ({ stored, fact }, { store }) => tryPair(store, stored, fact),
});

export const CHAT_OPERATIONS = [route, run, state, saved, save, judgePair] as const;
