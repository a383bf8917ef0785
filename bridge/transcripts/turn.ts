/** What a record of a transcript amounts to, whichever client wrote it. */
import { isRecord } from '../../src/lib/shared/json';

export interface Turn {
  /** `stop` is a person's interrupting the agent, or refusing a tool. */
  is: 'prompt' | 'reply' | 'stop' | 'other';
  text?: string;
  /** Where the conversation works from here on, and its id. */
  cwd?: string;
  conversation?: string;
  /** Whether a program drives the conversation from here on, and no person. */
  scripted?: boolean;
}

/** Undefined for a record of an unknown shape. */
export type Reader = (record: Record<string, unknown>) => Turn[] | undefined;

export const stringOf = (value: unknown): string | undefined =>
  typeof value === 'string' ? value : undefined;

export function blocksOf(content: unknown): Record<string, unknown>[] | undefined {
  if (typeof content === 'string') return [{ type: 'text', text: content }];
  return Array.isArray(content) ? content.filter(isRecord) : undefined;
}

/** Clients send their notices, commands and rule files as prompts, each with an opening of its own. */
const NOT_TYPED =
  /^\s*(?:<[a-z]+[-_ ][\w -]*[>=]|\[SYSTEM NOTIFICATION|# AGENTS\.md instructions|Stop hook feedback:|Memora: |This session is being continued from|\/[\w:-]+(?:\s|$))/;

/** An editor or a hook may put what it adds before the person's words. */
const ADDED_BEFORE = /^(?:\s*<(system-reminder|ide_\w+|memora[\w-]*)>[^]*?<\/\1>)+/;
const REQUEST_HEADING = /^# Context from my IDE setup:[^]*?^## My request for Codex:/m;

/** Codex sends a skill's text as a prompt, and puts these tags around a picture. */
const ATTACHED = /^(?:<skill>|<\/?image>$)/;

/** The words of a prompt, if a person typed it. */
export function typed(prompt: string): string | undefined {
  const text = prompt.replace(ADDED_BEFORE, '').replace(REQUEST_HEADING, '').trim();
  return text && !NOT_TYPED.test(text) && !ATTACHED.test(text) ? text : undefined;
}

export function promptOf(texts: (string | undefined)[]): Turn[] {
  const text = texts.flatMap((one) => typed(one ?? '') ?? []).join('\n');
  return text ? [{ is: 'prompt', text }] : [];
}
