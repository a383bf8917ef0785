/** The records of Codex. Their format is not promised to be stable. */
import { isRecord } from '../../src/lib/shared/json';
import { blocksOf, promptOf, stringOf, type Reader } from './turn';

/** `event_msg` and `compacted` repeat what `response_item` has. */
const BOOKKEEPING = new Set([
  'compacted',
  'event_msg',
  'inter_agent_communication',
  'token_usage_record',
  'world_state',
]);

/** The items that are no message. */
const WORK = /_call$|_output$|^(?:reasoning|compaction|ghost_snapshot)$/;

export const readCodex: Reader = ({ type, payload }) => {
  if (!isRecord(payload)) return undefined;
  if (type === 'session_meta') {
    const { cwd, id, source } = payload;
    const scripted = isRecord(source) && 'subagent' in source;
    return [{ is: 'other', cwd: stringOf(cwd), conversation: stringOf(id), scripted }];
  }
  if (type === 'turn_context') return [{ is: 'other', cwd: stringOf(payload.cwd) }];
  if (type === 'event_msg' && payload.type === 'turn_aborted') return [{ is: 'stop' }];
  if (type !== 'response_item') return BOOKKEEPING.has(String(type)) ? [] : undefined;
  if (payload.type !== 'message') return WORK.test(String(payload.type)) ? [] : undefined;

  const texts = blocksOf(payload.content)?.flatMap(({ text }) => stringOf(text) ?? []);
  if (!texts) return undefined;
  if (payload.role === 'assistant') return texts.map((text) => ({ is: 'reply', text }));
  if (payload.role === 'user') return promptOf(texts);
  return payload.role === 'developer' || payload.role === 'system' ? [] : undefined;
};
