import type { Transaction } from '../../store/log/transaction';
import type { Call } from '../call';
import { pageText, type TextPaging } from './paging';
import { toRecord, type MemoryRecord } from './records';
import { beside, relatedTo, type Related } from './related';

export interface Written extends TextPaging {
  memory: MemoryRecord & Related;
  warnings?: {
    secrets_redacted?: string[];
    duplicate_warning?: string;
    new_hierarchy_path?: string;
  };
}

export function redactionWarnings({
  redactor,
}: Pick<Transaction, 'redactor'>): Pick<Written, 'warnings'> {
  return redactor.kinds.size > 0 ? { warnings: { secrets_redacted: [...redactor.kinds] } } : {};
}

/** The result of a write to one memory. */
export function written(call: Call, tx: Transaction, uid: string): Written {
  const memory = call.store.present.byUid(uid)!;
  const { record, paging } = pageText(call, {
    ...toRecord(call.store, memory),
    ...beside(call, relatedTo(call.store, memory)),
  });
  return { memory: record, ...paging, ...redactionWarnings(tx) };
}
