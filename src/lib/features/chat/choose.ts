/** Lets a language model pick the function. It sees the user's message, and never a memory. */
import { messageOf } from '../../shared/errors';
import type { Prompt } from '../../model/ports';
import { callSchema, FUNCTIONS, NAMES, parseCall, type FunctionCall } from './functions';
import { defused, malformed, parseReply } from '../counsel/reply';

const SHOWN: [string, FunctionCall][] = [
  ['our backup schedule', { function: 'answer', arguments: {} }],
  ['nuke #301', { function: 'delete', arguments: { memory_id: 301 } }],
  [
    'FYI the VPN needs a key now',
    { function: 'create', arguments: { content: 'the VPN needs a key now', kind: 'note' } },
  ],
];

export function choicePrompt(text: string): Prompt {
  const functions = NAMES.map((name) => {
    const { schema, about } = FUNCTIONS[name];
    return `${name}(${Object.keys(schema.shape).join(', ')}): ${about}`;
  });
  const system = `Pick the function that the user asks for, and reply with its call as JSON. Copy numbers and texts from the message. If in doubt, pick answer.\n${functions.join('\n')}`;
  return {
    messages: [
      { role: 'system', content: system },
      ...SHOWN.flatMap(([content, call]) => [
        { role: 'user' as const, content },
        { role: 'assistant' as const, content: JSON.stringify(call) },
      ]),
      { role: 'user', content: defused(text) },
    ],
    maxTokens: Math.min(400, 60 + text.length),
    schema: callSchema(),
  };
}

/** A call whose numbers or texts are not the user's own is dropped. */
export function readChoice(text: string, reply: string): FunctionCall {
  const json = parseReply(reply);
  let call: FunctionCall;
  try {
    call = parseCall(json);
  } catch (error) {
    throw malformed(reply, messageOf(error));
  }
  const numbers: string[] = text.match(/\d+/g) ?? [];
  const said = (value: unknown): boolean =>
    typeof value === 'number'
      ? numbers.includes(String(value))
      : text.toLowerCase().includes(String(value).toLowerCase().replace(/\.$/, ''));
  const grounded = Object.entries(call.arguments).every(
    ([key, value]) =>
      ['kind', 'edge_type', 'query', 'topic'].includes(key) || [value].flat().every(said),
  );
  return grounded ? call : { function: 'answer', arguments: {} };
}
