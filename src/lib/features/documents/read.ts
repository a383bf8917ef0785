import type { Call } from '../call';
import type { NodeKind } from './parts';
import { liveFragments, requireVersions } from './versions';
import { allOf, withField } from '../../store/queries/conditions';
import { AS_IN_DOCUMENT } from '../../store/queries/orders';
import { preview } from '../../shared/preview';
import { estimateTokens, page, pageText, type Paging, type TextPaging } from '../results/paging';
import { toRecord, type View, type ViewedRecord } from '../results/records';

/** More than fit an agent's page. */
const FRAGMENTS_PER_PAGE = 200;

interface DocumentRequest extends View {
  document_key: string;
  version?: number;
  project?: string;
  node_kinds?: NodeKind[];
  offset: number;
  content_offset: number;
}

interface ReadDocument extends Paging, TextPaging {
  document_key: string;
  version: number;
  root: ViewedRecord;
  fragments: ViewedRecord[];
  fragment_count: number;
}

export function readDocument(call: Call, args: DocumentRequest): ReadDocument {
  const { present } = call.store;
  const { document_key, node_kinds = [], offset, content_offset } = args;
  const project = args.project ?? call.project;
  const found = requireVersions(call.store, document_key, project, args.version).at(-1)!;
  const shown = allOf(
    liveFragments(found.uid),
    node_kinds.length > 0 && withField('node_kind', ...node_kinds),
  );
  const total = present.count(shown);

  // A page that goes on in one of the two does not repeat the other.
  const whole = toRecord(call.store, present.byUid(found.uid)!);
  const bare: ViewedRecord = { ...whole, content: undefined };
  const text = pageText(call, offset > 0 && content_offset === 0 ? bare : whole, content_offset);
  const limit = content_offset > 0 && offset === 0 ? 0 : call.paged ? FRAGMENTS_PER_PAGE : total;
  const memories = present.select(shown, { order: AS_IN_DOCUMENT, limit, offset });
  const { items, paging } = page(
    call,
    memories,
    offset,
    (memory): ViewedRecord => {
      const { content, ...rest } = toRecord(call.store, memory);
      return args.content_mode === 'full'
        ? { ...rest, content }
        : { ...rest, content_preview: preview(content, args.preview_chars, '...') };
    },
    limit > 0 && offset + memories.length < total,
    estimateTokens(text.record),
  );
  const next = text.paging.content_offset;
  const more = [
    next !== undefined && `The text is cut. Call again with content_offset: ${next} for the rest.`,
    paging.more && `Call again with offset: ${paging.next_offset} for more fragments.`,
  ].filter(Boolean);
  return {
    document_key,
    version: found.version,
    root: text.record,
    fragments: items,
    fragment_count: total,
    content_offset: next,
    next_offset: paging.next_offset,
    more: more.join(' ') || undefined,
  };
}
