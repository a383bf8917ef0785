import { assertNotDocumentPart } from '../../model/documents';
import type { Attachment } from '../../model/payloads';
import { invalid, MemoraError, messageOf } from '../../shared/errors';
import { redactionWarnings, type Written } from '../results/written';
import { DATA_URI, imagesOf, srcOf, toImage } from './image';
import { LIMITS } from '../../shared/limits';
import { pause } from '../../shared/pause';
import { allOf, HOLDS_INLINE_IMAGE, LIVE, visibleTo } from '../../store/queries/conditions';
import type { Memory } from '../../model/memory';
import { preview } from '../../shared/preview';
import type { Call } from '../call';
import { fits } from '../results/paging';
import { isRecord } from '../../shared/json';

interface NewImage {
  memory_id: number;
  /** Base64. `file_path` is where the bridge read it. */
  data?: string;
  file_path?: string;
  image_index?: number;
  caption?: string;
}

interface Attached extends Pick<Written, 'warnings'> {
  r2_url: string;
  image: { src: string; caption?: string };
  image_index: number;
  content_type: string;
  size_bytes: number;
}

interface Migrated {
  dry_run: boolean;
  memories_scanned: number;
  migrated_memories: number;
  migrated_images: number;
  errors: { memory_id: number; image_index: number; error: string }[];
  message: string;
}

const MAX_ERRORS = 20;

/** A memory whose attached images carry their bytes as `data_uri`, as far as the result has room. */
export function withImages(call: Call, memory: Memory): Memory {
  if (!Array.isArray(memory.metadata.images)) return memory;
  const included: unknown[] = [memory.content];
  const images = imagesOf(memory).map((image) => {
    const attachment = isRecord(image) && call.store.attachments.read(srcOf(image));
    if (!attachment) return image;
    const data_uri = `data:${attachment.type};base64,${attachment.data}`;
    if (!fits(call, [...included, data_uri]))
      return { ...image, more: 'Too large to include. memory_get_attachment saves it as a file.' };
    included.push(data_uri);
    return { ...image, data_uri };
  });
  return { ...memory, metadata: { ...memory.metadata, images } };
}

export function withoutImages(memory: Memory): Memory {
  const { images } = memory.metadata;
  if (!Array.isArray(images)) return memory;
  const captions = images.map((image: unknown) => ({
    caption: isRecord(image) ? image.caption : undefined,
  }));
  return { ...memory, metadata: { ...memory.metadata, images: captions } };
}

export function attachImage(
  call: Call,
  { file_path, data, memory_id, image_index, caption }: NewImage,
): Attached {
  const { present } = call.store;
  if (data === undefined) throw invalid('file_path', 'is required, unless data is given.');
  const memory = present.require(memory_id);
  assertNotDocumentPart(memory, 'update');
  const { bytes, ...attachment } = toImage(
    data.replace(DATA_URI, ''),
    file_path ? 'file_path' : 'data',
  );
  const images = imagesOf(memory);
  const index = Math.min(image_index ?? Infinity, images.length);
  if (index >= LIMITS.imagesPerMemory) {
    throw invalid(
      'memory_id',
      `#${memory.number} has ${index} images, the most that one memory holds. Use another.`,
    );
  }
  return call.write((tx) => {
    const image = tx.redactor.value({ src: tx.attach(memory.uid, attachment), caption });
    tx.setMetadata(memory.uid, { ...memory.metadata, images: images.toSpliced(index, 1, image) });
    return {
      r2_url: image.src,
      image,
      image_index: index,
      content_type: attachment.type,
      size_bytes: bytes,
      ...redactionWarnings(tx),
    };
  });
}

/** Gives the images as they were. The bytes stay in the log, for an undo, until the memory is purged. */
export function detachImage(
  call: Call,
  memory_id: number,
  index: number,
  src: string,
): { before: unknown[] } {
  const memory = call.store.present.requireItself(memory_id);
  assertNotDocumentPart(memory, 'update');
  const before = imagesOf(memory);
  const sources = before.map(srcOf);
  const place = sources[index] === src ? index : sources.indexOf(src);
  if (place < 0) throw new MemoraError('not_found', 'That image has been removed already.');
  return call.write((tx) => {
    const images = before.length > 1 ? before.toSpliced(place, 1) : null;
    tx.setMetadata(memory.uid, { ...memory.metadata, images });
    return { before };
  });
}

export function requireAttachment(call: Call, src: string, output_path?: string): Attachment {
  const attachment = call.store.attachments.read(src);
  if (!attachment) {
    throw new MemoraError(
      'not_found',
      `src: there is no attachment "${preview(src, 60)}". memory_get with include_images: true lists a memory’s images.`,
    ).plainly('That image is not in this store.');
  }
  if (!output_path && !fits(call, attachment.data))
    throw invalid('output_path', 'is required, as this image is too large for a result.');
  return attachment;
}

export async function attachInlineImages(
  call: Call,
  dry_run: boolean,
  project?: string,
): Promise<Migrated> {
  const { present } = call.store;
  const scope = allOf(visibleTo(project ?? call.project), LIVE);
  const uids = present.pluck('uid', allOf(scope, HOLDS_INLINE_IMAGE));
  const errors: Migrated['errors'] = [];
  const counts = { migrated_memories: 0, migrated_images: 0 };
  let step = 0;

  for (const uid of uids) {
    await pause();
    const memory = present.byUid(uid);
    if (!memory) continue;
    const images = imagesOf(memory);
    const inline = images.flatMap((image, index) => {
      if (!srcOf(image).startsWith('data:')) return [];
      try {
        const { type, data } = toImage(srcOf(image).replace(DATA_URI, ''), 'src');
        return [{ index, rest: isRecord(image) ? image : {}, attachment: { type, data } }];
      } catch (error) {
        errors.push({ memory_id: memory.number, image_index: index, error: messageOf(error) });
        return [];
      }
    });
    if (inline.length === 0) continue;
    counts.migrated_memories += 1;
    counts.migrated_images += inline.length;
    if (dry_run) continue;
    // A retry finds only what is left to do, and must not reuse the steps of the first attempt.
    while (call.written(step)) step += 1;
    call.write((tx) => {
      for (const { index, rest, attachment } of inline)
        images[index] = { ...rest, src: tx.attach(uid, attachment) };
      tx.setMetadata(uid, { ...memory.metadata, images });
    }, step);
  }
  return {
    dry_run,
    memories_scanned: present.count(scope),
    ...counts,
    errors: errors.slice(0, MAX_ERRORS),
    message: `${dry_run ? 'Would migrate' : 'Migrated'}: ${counts.migrated_images}. Left as they were, for errors: ${errors.length}.`,
  };
}
