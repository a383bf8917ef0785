/** A document's root and fragments only change together, through the document tools. */
import { howToCall, MemoraError } from '../shared/errors';
import type { Metadata } from './payloads';

export const DOCUMENT_ROOT = 'document_root';
export const DOCUMENT_FRAGMENT = 'document_fragment';

export function isDocumentPart({ metadata }: { metadata: Metadata }): boolean {
  return metadata.type === DOCUMENT_ROOT || metadata.type === DOCUMENT_FRAGMENT;
}

/** `action` completes "You cannot … it", as `delete`, `update`, `merge` and `supersede` do. */
export function assertNotDocumentPart(
  memory: { number: number; metadata: Metadata },
  action: string,
): void {
  if (!isDocumentPart(memory)) return;
  const { type, document_key } = memory.metadata;
  const key = JSON.stringify(document_key ?? '');
  throw new MemoraError(
    'protected_fragment',
    `#${memory.number} is ${type === DOCUMENT_ROOT ? 'the root' : 'a fragment'} of the document ${key}, ` +
      `so you cannot ${action} it by itself. To change the document, call memory_store_document with ` +
      `document_key ${key} and the whole new text. To remove it, call ${howToCall('delete_document', '{"document_key":…}')}.` +
      (action === 'delete' ? ' memory_delete with force: true overrides this.' : ''),
    { id: memory.number, document_key },
  ).plainly(
    `#${memory.number} belongs to the document ${key}, which changes only as a whole. Import a new version, or delete it on its own page.`,
  );
}
