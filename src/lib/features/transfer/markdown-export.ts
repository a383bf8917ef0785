/** The memories as files to read: a folder for each project. The trash and old document versions stay out. */
import { DOCUMENT_ROOT, isDocumentPart } from '../../model/documents';
import { isCurrentMemory, isLiveMemory, type Memory } from '../../model/memory';
import { ANY } from '../../store/queries/conditions';
import type { Store } from '../../store/store';
import { formatTime } from '../../shared/time';
import { nextMemories, PART_CHARS, START, type Cursor, type ExportPart } from './export';
import type { Piece } from '../../shared/transfer';
import { isRecord } from '../../shared/json';
import { outdatedOf } from '../results/records';

/** Shown in other ways, or of no use to a reader. */
const UNSHOWN = new Set(['images', 'hierarchy', 'confidence']);

export function markdownPart(store: Store, from: Cursor | undefined): ExportPart {
  const cursor = { ...(from ?? START) };
  const pieces: Piece[] = [];
  let size = 0;
  const memories = nextMemories(store, { ...cursor });
  for (const memory of memories) {
    for (const piece of piecesOf(store, memory)) {
      pieces.push(piece);
      size += piece.text.length;
    }
    cursor.number = memory.number;
    cursor.memories += 1;
    if (size > PART_CHARS) break;
  }
  const total = store.present.count(ANY);
  return { pieces, next: memories.length > 0 ? cursor : undefined, done: cursor.memories, total };
}

function piecesOf(store: Store, memory: Memory): Piece[] {
  const { number, content, metadata } = memory;
  const folder = fileName(memory.project);
  if (!isLiveMemory(memory)) return [];
  if (isDocumentPart(memory)) {
    if (metadata.type !== DOCUMENT_ROOT || !isCurrentMemory(memory)) return [];
    const name = `${fileName(String(metadata.document_key))}-${number}.md`;
    return [{ path: `${folder}/documents/${name}`, text: content }];
  }

  const files: Piece[] = [];
  const attachments = store.attachments.of(memory.uid);
  const images = (Array.isArray(metadata.images) ? metadata.images : [])
    .filter(isRecord)
    .map(({ src, caption }, index) => {
      const held = attachments.find((attachment) => attachment.src === src);
      const label = String(caption ?? '').replace(/[[\]\n]/g, ' ');
      if (!held) return `Image: ${String(src)} ${label}`;
      const path = `attachments/${number}-${index + 1}.${fileName(held.type.replace('image/', ''))}`;
      files.push({ path: `${folder}/${path}`, text: held.data, encoding: 'base64' });
      return `![${label}](${path})`;
    });
  const details = [
    memory.pinned && 'pinned',
    memory.tags.length > 0 && `tags: ${memory.tags.join(', ')}`,
    ...(outdatedOf(store.present, memory) ?? []).map(
      ({ text, replaced_by }) => `outdated by #${replaced_by}: ${text}`,
    ),
    ...store.present
      .edges(memory.uid)
      .map((edge) => `${edge.type.replace('_', ' ')} #${edge.number}`),
    ...Object.entries(metadata)
      .filter(([key]) => !UNSHOWN.has(key))
      .map(
        ([key, value]) => `${key}: ${typeof value === 'string' ? value : JSON.stringify(value)}`,
      ),
  ].flatMap((detail) => (detail ? `- ${detail.replace(/\s+/g, ' ')}` : []));
  const blocks = [
    `## #${number}, ${formatTime(memory.createdAt)}`,
    content,
    ...images,
    details.join('\n'),
  ];
  const path = `${folder}/${memory.superseded ? 'superseded' : 'memories'}.md`;
  return [{ path, text: `${blocks.filter(Boolean).join('\n\n')}\n\n` }, ...files];
}

/** One path segment that every file system takes. */
function fileName(text: string): string {
  const name = [...text.replace(/[^\p{L}\p{N}_-]+/gu, '-')].slice(0, 60).join('');
  return /^(?:con|prn|aux|nul|com\d|lpt\d|)$/i.test(name) ? `${name}_` : name;
}
