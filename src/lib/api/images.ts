import { z } from 'zod';
import { assertNotDocumentPart } from '../model/documents';
import { invalid, MemoraError, messageOf } from '../shared/errors';
import { toImage } from '../features/images/image';
import { LIMITS } from '../shared/limits';
import { pause } from '../shared/pause';
import { allOf, HOLDS_INLINE_IMAGE, LIVE, visibleTo } from '../store/queries/conditions';
import { isRecord } from '../model/metadata';
import type { Memory } from '../model/memory';
import { preview } from '../shared/preview';
import { redactionWarnings } from './create';
import * as inputs from './inputs';
import type { Call } from '../features/call';
import { operation, type FileResult } from './operation';
import { fits } from '../features/results/paging';

const DATA_URI = /^data:[^,]*;base64,/;
const MAX_ERRORS = 20;

function imagesOf({ metadata: { images } }: Memory): unknown[] {
  return images == null ? [] : Array.isArray(images) ? images : [images];
}

function srcOf(image: unknown): string {
  return String(isRecord(image) ? image.src : image);
}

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

export const uploadImage = operation({
  name: 'memory_upload_image',
  description: `Attach a PNG, JPEG, GIF or WebP image of up to ${LIMITS.imageBytes / 2 ** 20} MB to a memory. It is listed in metadata.images.`,
  effect: 'writes',
  audience: 'all',
  files: { read: { path: 'file_path', into: 'data', maxBytes: LIMITS.imageBytes } },
  input: {
    file_path: inputs.filePath.optional(),
    data: z.string().optional().describe('The image in base64, in place of file_path.'),
    memory_id: inputs.id,
    image_index: z.int().min(0).optional().describe('The image to replace. Default: add one.'),
    caption: inputs.note.optional(),
    project: inputs.anyProject,
  },
  run({ file_path, data, memory_id, image_index, caption }, call) {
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
  },
});

export const getAttachment = operation({
  name: 'memory_get_attachment',
  description: 'Read an attached image: into a new file, or without output_path as base64.',
  effect: 'writes',
  audience: 'all',
  files: { write: { path: 'output_path' } },
  input: {
    src: z.string().trim().max(200).describe('From metadata.images, as in "attachment:3fa9…".'),
    output_path: inputs.filePath.optional(),
    project: inputs.anyProject,
  },
  run({ src, output_path }, call): { content_type: string } & FileResult {
    const attachment = call.store.attachments.read(src);
    if (!attachment) {
      throw new MemoraError(
        'not_found',
        `src: there is no attachment "${preview(src, 60)}". memory_get with include_images: true lists a memory’s images.`,
      );
    }
    if (!output_path && !fits(call, attachment.data))
      throw invalid('output_path', 'is required, as this image is too large for a result.');
    return { content_type: attachment.type, file: { encoding: 'base64', data: attachment.data } };
  },
});

export const migrateImages = operation({
  name: 'memory_migrate_images',
  description:
    'Turn the images that metadata holds as data URIs into attachments, which lists and searches do not load.',
  effect: 'writes',
  audience: 'all',
  input: { dry_run: z.boolean().default(false), project: inputs.readProject },
  async run({ dry_run, project }, call) {
    const { present } = call.store;
    const scope = allOf(visibleTo(project ?? call.project), LIVE);
    const uids = present.pluck('uid', allOf(scope, HOLDS_INLINE_IMAGE));
    const errors: { memory_id: number; image_index: number; error: string }[] = [];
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
  },
});
