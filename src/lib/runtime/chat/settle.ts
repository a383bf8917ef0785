/** Makes a change that the user has confirmed, and takes it back. Nothing else in chat writes. */

import type { Change, Step, Turn } from '../../model/conversation';

import { MemoraError } from '../../shared/errors';
import type { Setting } from './respond';

type Engine = Setting['engine'];

interface Result {
  decision_id?: string;
  memory?: { id: number; content: string };
}

const take = (engine: Engine, { tool, args }: Step): Promise<Result> =>
  engine.call(tool as never, args as never);

async function assertUnchanged(
  engine: Engine,
  { targets, basis, byUid }: Change,
  advice: string,
): Promise<void> {
  const now = await engine.call('app_chat_state', {
    uids: targets.map(({ uid }) => uid),
    by_uid: byUid,
  });
  if (now.basis === basis) return;
  const names = targets.map(({ id }) => `#${id}`).join(' or ');
  throw new MemoraError('stale', `${names} has changed since, so nothing was done. ${advice}`);
}

export async function confirm(engine: Engine, turn: Turn): Promise<Turn> {
  let change = turn.change!;
  await assertUnchanged(engine, change, 'Ask again.');
  const { decision_id, memory } = await take(engine, change.step);
  const created = change.targets.length === 0 ? memory : undefined;
  const { uids, basis } = await engine.call('app_chat_state', {
    uids: change.targets.map(({ uid }) => uid),
    created: created?.id,
    by_uid: change.byUid,
  });
  if (decision_id)
    change = { ...change, undo: [{ tool: 'memory_review', args: { undo: decision_id } }] };
  if (created) {
    change = {
      ...change,
      done: `${change.done} #${created.id}.`,
      targets: [{ uid: uids[0]!, id: created.id, text: created.content }],
      diff: undefined,
      undo: [{ tool: 'memory_delete', args: { memory_id: { uid: uids[0] } } }],
    };
  }
  return { ...turn, uids: [...turn.uids, ...uids], change: { ...change, basis, state: 'done' } };
}

export async function undo(engine: Engine, turn: Turn): Promise<Turn> {
  const change = turn.change!;
  await assertUnchanged(engine, change, 'Its own page has its history.');
  for (const step of change.undo) await take(engine, step);
  return { ...turn, change: { ...change, state: 'undone' } };
}
