import type { Transaction } from '../../store/log/transaction';
import type { Call } from '../call';
import { pageText, type TextPaging } from './paging';
import { relatedTo, toRecord, type MemoryRecord, type Ref } from './records';

export interface Written extends TextPaging {
  memory: MemoryRecord & { related: Ref[] };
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
    related: relatedTo(call.store, memory),
  });
  return { memory: record, ...paging, ...redactionWarnings(tx) };
}
