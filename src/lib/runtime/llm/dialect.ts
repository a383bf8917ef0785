/** OpenAI-compatible servers differ in the parameters that they take, and say so only by refusing. */
import { objectOf } from '../../features/counsel/reply';
import type { Prompt } from '../../model/ports';
import { parseObject } from '../../protocol/handshake';

export interface Dialect {
  limit: 'max_tokens' | 'max_completion_tokens';
  /** Whether it takes a temperature of 0. */
  steady: boolean;
  /** Whether it takes the request not to think. Ollama thinks unless it is told so. */
  terse: boolean;
  /** Whether it thinks all the same, out of the reply's tokens. */
  thinks: boolean;
}

export const FIRST_DIALECT: Dialect = {
  limit: 'max_tokens',
  steady: true,
  terse: true,
  thinks: false,
};

const THINKING_TOKENS = 4_000;

/** What to try after a request was refused as invalid. Undefined if nothing is left. */
export function afterRefusal(dialect: Dialect, said: string): Dialect | undefined {
  if (dialect.limit === 'max_tokens' && said.includes('max_completion_tokens'))
    return { ...dialect, limit: 'max_completion_tokens', thinks: true };
  if (dialect.steady && said.includes('temperature')) return { ...dialect, steady: false };
  // Not every server names the parameter that it does not know.
  return dialect.terse ? { ...dialect, terse: false } : undefined;
}

export function requestIn(dialect: Dialect, { messages, maxTokens, schema }: Prompt): object {
  // OpenAI takes only an object at a schema's root. The examples must then have that shape too.
  const wraps = Boolean(schema?.anyOf);
  return {
    messages: messages.map(({ role, content }) => ({
      role,
      content: wraps && role === 'assistant' ? `{"reply":${content}}` : content,
    })),
    [dialect.limit]: maxTokens + (dialect.thinks ? THINKING_TOKENS : 0),
    temperature: dialect.steady ? 0 : undefined,
    reasoning_effort: dialect.terse ? 'none' : undefined,
    response_format: schema && {
      type: 'json_schema',
      json_schema: { name: 'reply', schema: wraps ? objectOf({ reply: schema }) : schema },
    },
  };
}

/** The reply in the shape that the prompt asked for. A server may ignore the schema, or fence it. */
export function unwrapped(text: string, { schema }: Prompt): string {
  if (!schema?.anyOf) return text;
  const json = text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
  const { reply } = (parseObject(json) ?? {}) as { reply?: unknown };
  return reply ? JSON.stringify(reply) : text;
}
