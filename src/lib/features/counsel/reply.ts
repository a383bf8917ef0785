/** What is common to every prompt and reply, whichever model it is for. */
import { MemoraError } from '../../shared/errors';
import type { ChatMessage, ReplySchema } from '../../model/ports';
import { preview } from '../../shared/preview';

/** Tokens that a chat template adds to each message. */
const FRAME_TOKENS = 8;

/** On the high side: digits and signs are often a token each, and other scripts more. */
export function tokensIn(text: string): number {
  const plain = text.match(/[a-z ]/gi)?.length ?? 0;
  const foreign = text.match(/[^\0-\u024f]/g)?.length ?? 0;
  return Math.ceil(plain / 3 + (text.length - plain) + foreign);
}

export function tokensOf(messages: ChatMessage[]): number {
  return messages.reduce((sum, { content }) => sum + tokensIn(content) + FRAME_TOKENS, 0);
}

/** A text that spells out a template's marker, such as `<|im_end|>`, must not become that token. */
export function defused(text: string): string {
  return text.replace(/<(?=[|｜]|\/?(?:think|s|tool_\w+|\w+_of_turn)>)|\[(?=\/?INST\])/g, '$& ');
}

/** Some models put their thoughts, or an empty block for them, before the reply. */
export function withoutThoughts(text: string): string {
  return text.replace(/^\s*<think>[^]*?(?:<\/think>|$)/, '').trimStart();
}

export function malformed(reply: string, problem: string): MemoraError {
  return new MemoraError(
    'malformed_reply',
    `The model’s reply could not be used: ${problem} It began ${JSON.stringify(preview(reply, 60))}.`,
  );
}

export function parseReply(reply: string): unknown {
  try {
    return JSON.parse(reply.trim().replace(/^```(?:json)?|```$/g, ''));
  } catch {
    throw malformed(reply, 'it is not the JSON that was asked for.');
  }
}

export function contextExceeded(context: number): MemoraError {
  return new MemoraError(
    'context_exceeded',
    `This is too long for the model, which reads ${context.toLocaleString('en')} tokens at most. Shorten the message, or choose a model with a larger context.`,
  );
}

export function objectOf(properties: Record<string, ReplySchema>): ReplySchema {
  const required = Object.keys(properties);
  return { type: 'object', properties, required, additionalProperties: false };
}
