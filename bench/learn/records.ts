/** Made-up records in the shapes that Claude Code and Codex write. For tests and the benchmark. */
import { join } from 'node:path';

export interface Client {
  /** Below the client's own folder. */
  path: string;
  start: object[];
  prompt(text: string): object;
  reply(text: string): object;
  output(text: string): object;
  interruption: object;
}

const AT = '2025-06-01T10:00:00.000Z';

export function claude(cwd: string, sessionId = 'one', timestamp = AT): Client {
  const record = (type: string, content: unknown): object => {
    return { type, cwd, sessionId, timestamp, message: { role: type, content } };
  };
  return {
    path: join('projects', cwd.replace(/[^a-zA-Z0-9]/g, '-'), `${sessionId}.jsonl`),
    start: [{ type: 'file-history-snapshot', snapshot: {} }],
    prompt: (text) => record('user', text),
    reply: (text) => record('assistant', [{ type: 'text', text }]),
    output: (content) => record('user', [{ type: 'tool_result', tool_use_id: 't', content }]),
    interruption: record('user', [{ type: 'text', text: '[Request interrupted by user]' }]),
  };
}

export function codex(cwd: string, id = 'one', timestamp = AT): Client {
  const record = (type: string, payload: object): object => ({ timestamp, type, payload });
  const message = (role: string, type: string, text: string): object =>
    record('response_item', { type: 'message', role, content: [{ type, text }] });
  return {
    path: join('sessions', '2025', '06', '01', `rollout-${id}.jsonl`),
    start: [record('session_meta', { id, cwd, source: 'cli' })],
    prompt: (text) => message('user', 'input_text', text),
    reply: (text) => message('assistant', 'output_text', text),
    output: (output) => record('response_item', { type: 'function_call_output', output }),
    interruption: record('event_msg', { type: 'turn_aborted' }),
  };
}

export const asLines = (records: (object | string)[]): string =>
  records.map((one) => `${typeof one === 'string' ? one : JSON.stringify(one)}\n`).join('');
