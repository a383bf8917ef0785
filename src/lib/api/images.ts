import { z } from 'zod';
import * as inputs from './inputs';
import { attachImage, attachInlineImages, requireAttachment } from '../features/images/attachments';
import { LIMITS } from '../shared/limits';
import { byId } from './idle';
import { operation } from './operation';
import type { FileResult } from '../shared/calls';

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
  idle: byId,
  run: (args, call) => attachImage(call, args),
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
    const { type, data } = requireAttachment(call, src, output_path);
    return { content_type: type, file: { encoding: 'base64', data } };
  },
});

export const migrateImages = operation({
  name: 'memory_migrate_images',
  description:
    'Turn the images that metadata holds as data URIs into attachments, which lists and searches do not load.',
  effect: 'writes',
  audience: 'all',
  input: { dry_run: z.boolean().default(false), project: inputs.readProject },
  run: ({ dry_run, project }, call) => attachInlineImages(call, dry_run, project),
});
