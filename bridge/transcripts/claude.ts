/** The records of Claude Code. Their format is not promised to be stable. */
import { isRecord } from '../../src/lib/shared/json';
import { blocksOf, promptOf, stringOf, type Reader, type Turn } from './turn';

const BOOKKEEPING = new Set([
  'agent-name',
  'ai-title',
  'api-request',
  'api-request-blob',
  'api-request-route',
  'api-request-shape',
  'atis-latch',
  'cost-state',
  'custom-title',
  'file-history-delta',
  'file-history-snapshot',
  'last-prompt',
  'mode',
  'permission-mode',
  'pr-link',
  'progress',
  'queue-operation',
  'summary',
  'system',
]);

const INTERRUPTED = '[Request interrupted by user';
const REFUSED = "The user doesn't want to proceed with this tool use.";
/** What a person types into the dialog that refuses a tool. */
const REASON = /the user said:\s*([^]*?)(?:\n\nNote: [^]*)?$/;

export const readClaude: Reader = (record) => {
  if (BOOKKEEPING.has(String(record.type))) return [];
  const turns = turnsOf(record);
  const place = { cwd: stringOf(record.cwd), conversation: stringOf(record.sessionId) };
  return turns && [{ is: 'other', ...place }, ...turns];
};

const isHuman = ({ isMeta, origin }: Record<string, unknown>): boolean =>
  !isMeta && (!isRecord(origin) || origin.kind === 'human');

const textsOf = (blocks: Record<string, unknown>[] = []): string[] =>
  blocks.flatMap(({ type, text }) => (type === 'text' && stringOf(text)) || []);

function turnsOf(record: Record<string, unknown>): Turn[] | undefined {
  const { type, message, attachment } = record;
  if (type === 'attachment' && isRecord(attachment)) {
    const { commandMode = 'prompt' } = attachment;
    const isQueued = attachment.type === 'queued_command' && commandMode === 'prompt';
    const counts = isQueued && !record.isSidechain && isHuman(record) && isHuman(attachment);
    return counts ? promptOf(textsOf(blocksOf(attachment.prompt))) : [];
  }
  const blocks = isRecord(message) ? blocksOf(message.content) : undefined;
  if (!blocks || (type !== 'user' && type !== 'assistant')) return undefined;
  if (record.isSidechain || record.isCompactSummary || record.isApiErrorMessage) return [];
  const texts = textsOf(blocks);
  if (type === 'assistant') return texts.map((text) => ({ is: 'reply', text }));
  if (!isHuman(record)) return [];

  const results = blocks.filter((block) => block.type === 'tool_result');
  if (results.length > 0) return results.flatMap(refusalIn);
  const stops: Turn[] = texts.some((text) => text.startsWith(INTERRUPTED)) ? [{ is: 'stop' }] : [];
  return [...stops, ...promptOf(texts.filter((text) => !text.startsWith(INTERRUPTED)))];
}

function refusalIn({ is_error, content }: Record<string, unknown>): Turn[] {
  const [text] = is_error ? textsOf(blocksOf(content)) : [];
  return text?.startsWith(REFUSED) ? [{ is: 'stop' }, ...promptOf([REASON.exec(text)?.[1]])] : [];
}
