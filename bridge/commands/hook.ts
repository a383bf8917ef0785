import { once } from 'node:events';
import { messageOf } from '../../src/lib/shared/errors';
import { parseObject } from '../../src/lib/protocol/handshake';
import { readConfig } from '../config';
import { DEADLINE_MS, deadlineOf } from '../hook/deadlines';
import { CLIENTS, readEvent, type ClientName } from '../hook/event';
import { parseFeatures } from '../hook/features';
import { outputOf } from '../hook/output';
import { respondQuickly } from '../hook/quick';
import type { Flags } from '../terminal';

/** Left for the process to end, so that all of it stays within the deadline. */
const MARGIN_MS = 150;

/**
 * Whatever goes wrong, it prints nothing and exits with 0. The cause goes to stderr, for debugging.
 * Variables can come as arguments, since not every client starts a hook in a shell that sets them.
 */
export async function hook(variables: string[], flags: Flags): Promise<void> {
  const giveUp = (problem: unknown): void =>
    endWith(process.stderr, `memora hook: ${messageOf(problem)}\n`);
  const giveUpAt = (ms: number): NodeJS.Timeout =>
    setTimeout(
      () => giveUp(`No answer within ${ms / 1000} s.`),
      Math.max(0, ms - MARGIN_MS - performance.now()),
    );
  process.on('uncaughtException', giveUp);

  try {
    let deadline = giveUpAt(DEADLINE_MS.other);
    const raw = parseObject(await readStdin());
    if (!raw) throw new Error('Expected an event of Claude Code or Codex, as JSON on stdin.');
    Object.assign(process.env, ...variables.map(variableOf));
    const features = parseFeatures(process.env.MEMORA_HOOKS, 'MEMORA_HOOKS');
    const event = features.length > 0 && readEvent(raw, clientOf(flags));
    if (!event) process.exit(0);
    clearTimeout(deadline);
    deadline = giveUpAt(deadlineOf(event.moment));
    const config = readConfig();
    const reply =
      (await respondQuickly(event, features, config)) ??
      (await (await import('../hook/respond')).respond(event, features, config));
    const output = outputOf(event, reply);
    clearTimeout(deadline);
    if (!output) process.exit(0);
    endWith(process.stdout, output);
  } catch (error) {
    giveUp(error);
  }
}

/** Node's own consumer of streams takes longer to load than this to run. */
async function readStdin(): Promise<string> {
  let input = '';
  await once(
    process.stdin.setEncoding('utf8').on('data', (chunk) => (input += String(chunk))),
    'end',
  );
  return input.trim();
}

function endWith(stream: NodeJS.WriteStream, text: string): void {
  stream.on('error', () => process.exit(0)).write(text, () => process.exit(0));
}

function variableOf(argument: string): Record<string, string> {
  const [, name, value] = /^(\w+)=(.*)$/s.exec(argument) ?? [];
  if (!name) throw new Error(`Expected NAME=VALUE, but got "${argument}".`);
  return { [name]: value! };
}

function clientOf({ client }: Flags): ClientName | undefined {
  if (client === undefined || CLIENTS.includes(client as ClientName)) return client as ClientName;
  throw new Error(`--client must be ${CLIENTS.join(' or ')}, but is "${String(client)}".`);
}
