import { text } from 'node:stream/consumers';
import { messageOf } from '../../src/lib/shared/errors';
import { parseObject } from '../../src/lib/protocol/handshake';
import { readConfig } from '../config';
import { respond } from '../hook/events';
import { EVENTS, parseFeatures } from '../hook/features';

const DEADLINE_MS = { start: 10_000, other: 2_000 };
/** Left for the process to start and end, so that all of it stays within the deadline. */
const MARGIN_MS = 150;

/** Whatever goes wrong, it prints nothing and exits with 0. The cause goes to stderr, for debugging. */
export async function hook(): Promise<void> {
  const giveUp = (problem: unknown): void =>
    void process.stderr.write(`memora hook: ${messageOf(problem)}\n`, () => process.exit(0));
  const giveUpAt = (ms: number): NodeJS.Timeout =>
    setTimeout(
      () => giveUp(`No answer within ${ms / 1000} s.`),
      Math.max(0, ms - MARGIN_MS - performance.now()),
    );
  process.on('uncaughtException', giveUp);
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => process.exit(0));

  try {
    let deadline = giveUpAt(DEADLINE_MS.other);
    const event = parseObject(await text(process.stdin));
    if (!event) throw new Error('Expected an event of Claude Code, as JSON on stdin.');
    const hookEventName = event.hook_event_name;
    if (hookEventName === EVENTS.briefing) {
      clearTimeout(deadline);
      deadline = giveUpAt(DEADLINE_MS.start);
    }
    const features = parseFeatures(process.env.MEMORA_HOOKS, 'MEMORA_HOOKS');
    const additionalContext = await respond(event, features, readConfig());
    clearTimeout(deadline);
    const output = { hookSpecificOutput: { hookEventName, additionalContext } };
    process.stdout.write(additionalContext && `${JSON.stringify(output)}\n`, () => process.exit(0));
  } catch (error) {
    giveUp(error);
  }
}
