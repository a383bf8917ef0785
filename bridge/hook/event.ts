/** Turns the events of Claude Code and Codex into the moments at which Memora may speak. */
import { basename } from 'node:path';
import { isRecord } from '../../src/lib/shared/json';
import { touchOf, type Touch } from './edits';
import { commandRun, proposedPlan } from './rollout';
import { textOf } from './transcript';

export const CLIENTS = ['claude-code', 'codex'] as const;
export type ClientName = (typeof CLIENTS)[number];

export type Moment =
  | { type: 'start'; resumed: boolean }
  | { type: 'subagent' }
  /** A subagent's task comes as a prompt too. */
  | { type: 'prompt'; prompt: string; byPerson: boolean }
  | { type: 'plan'; plan: string }
  | ({ type: 'file' } & Touch)
  | { type: 'failure'; command: string; error: string }
  | { type: 'stop' };

export interface HookEvent {
  /** The client's name for it. */
  name: string;
  client: ClientName;
  session: string;
  /** Empty but in a subagent. */
  agent: string;
  cwd: string;
  /** Empty if the client keeps none. */
  transcript: string;
  moment: Moment;
}

type Raw = Record<string, unknown>;

/** What a client sends through the prompt when a background task has ended. */
const NOTIFICATION = /^(?:<(?:task-|subagent_)notification\b|\[SYSTEM NOTIFICATION)/;
const SHELLS = ['Bash', 'PowerShell'];

/** Undefined if it is no such moment, as most tool calls are. */
export function readEvent(raw: Raw, named?: ClientName): HookEvent | undefined {
  const transcript = textOf(raw.transcript_path);
  const isCodex = 'turn_id' in raw || basename(transcript).startsWith('rollout-');
  const client = named ?? (isCodex ? 'codex' : 'claude-code');
  const moment = momentOf(raw, client, transcript);
  return (
    moment && {
      name: textOf(raw.hook_event_name),
      client,
      session: textOf(raw.session_id) || transcript,
      agent: textOf(raw.agent_id),
      cwd: textOf(raw.cwd) || process.cwd(),
      transcript,
      moment,
    }
  );
}

function momentOf(raw: Raw, client: ClientName, transcript: string): Moment | undefined {
  const tool = textOf(raw.tool_name);
  const input = isRecord(raw.tool_input) ? raw.tool_input : {};
  const command = textOf(input.command);
  switch (raw.hook_event_name) {
    case 'SessionStart':
      return { type: 'start', resumed: raw.source === 'resume' };
    case 'SubagentStart':
      return { type: 'subagent' };
    case 'UserPromptSubmit': {
      const prompt = textOf(raw.prompt).trim();
      const isTyped = ['', 'user', 'sdk'].includes(textOf(raw.source));
      if (!isTyped || NOTIFICATION.test(prompt)) return undefined;
      return { type: 'prompt', prompt, byPerson: !raw.agent_id };
    }
    case 'PreToolUse': {
      if (tool === 'ExitPlanMode') return planOf(textOf(input.plan));
      if (tool === 'update_plan') return planOf(stepsOf(input.plan));
      const touch = touchOf(tool, input);
      return touch && { type: 'file', ...touch };
    }
    case 'PostToolUseFailure':
      return SHELLS.includes(tool) && !raw.is_interrupt
        ? failureOf(command, textOf(raw.error))
        : undefined;
    case 'PostToolUse':
      // Claude Code sends it only after a success, and gives an object.
      return SHELLS.includes(tool) && typeof raw.tool_response === 'string'
        ? afterCommand(command, raw.tool_response, transcript, textOf(raw.tool_use_id))
        : undefined;
    case 'Stop': {
      if (raw.stop_hook_active) return undefined;
      const plan = client === 'codex' && proposedPlan(transcript, textOf(raw.turn_id));
      return plan ? planOf(plan) : { type: 'stop' };
    }
  }
}

const planOf = (plan: string): Moment | undefined =>
  plan.trim() ? { type: 'plan', plan } : undefined;

const failureOf = (command: string, error: string): Moment | undefined =>
  error.trim() ? { type: 'failure', command, error } : undefined;

/** What is done can no longer be stopped. */
function stepsOf(plan: unknown): string {
  return (Array.isArray(plan) ? plan : [])
    .filter(isRecord)
    .filter(({ status }) => status !== 'completed')
    .map(({ step }) => `- ${textOf(step)}`)
    .join('\n');
}

/** Codex reads files through its shell too. Where its transcript does not tell how a command ended, the output may be an error. */
function afterCommand(
  command: string,
  output: string,
  transcript: string,
  id: string,
): Moment | undefined {
  const run = commandRun(transcript, id);
  if (!run || run.failed) return failureOf(command, output);
  return run.read.length > 0 ? { type: 'file', paths: run.read } : undefined;
}
