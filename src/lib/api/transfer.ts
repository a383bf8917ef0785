/** Files in and out, for the command line and the app. `transfer/client.ts` makes these calls. */
import { z } from 'zod';
import { ALL_PROJECTS } from '../model/projects';
import { invalid } from '../shared/errors';
import { archivePart } from '../features/transfer/archive-export';
import { CURSOR } from '../features/transfer/export';
import { Job } from '../features/transfer/job';
import { markdownPart } from '../features/transfer/markdown-export';
import { planImport } from '../features/transfer/recognise';
import { Upload, uploadLost } from '../features/transfer/uploads';
import * as inputs from './inputs';
import { operation } from './operation';

const upload = z.string().min(1).max(100);
const count = z.int().min(0);

const uploadFiles = operation({
  name: 'memory_upload_files',
  description: 'It takes parts of the files that `memora import` or the app imports.',
  effect: 'reads',
  audience: 'people',
  input: {
    upload,
    parts: z.array(
      z.strictObject({
        file: count,
        path: z.string().min(1).max(1_000),
        project: inputs.anyProject,
        offset: count,
        data: z.string(),
      }),
    ),
  },
  run({ upload, parts }, { store }) {
    for (const part of parts) Upload.of(store, upload).add(part);
    return { received: parts.length };
  },
});

const importFiles = operation({
  name: 'memory_import_files',
  description: 'It imports uploaded files for a moment, for `memora import` or the app.',
  effect: 'writes',
  audience: 'people',
  input: {
    upload,
    files: count.min(1),
    bytes: count,
    round: count.describe('Counts the calls from 0.'),
    dry_run: z.boolean().default(false),
    as: z.enum(['facts', 'documents']).optional(),
    project: inputs.anyProject,
  },
  async run(args, call) {
    const upload = Upload.of(call.store, args.upload);
    try {
      if (args.project === ALL_PROJECTS) throw invalid('project', 'name one project, or "global".');
      // A round that comes twice was never answered, so its writes may not have stood.
      if (args.round !== upload.round++) throw uploadLost();
      if (!upload.job) {
        upload.job = new Job(call.store, args.dry_run);
        await planImport(upload.job, upload.take(args.files, args.bytes), args);
      }
      await upload.job.advance(call);
    } catch (error) {
      upload.close();
      throw error;
    }
    const { done, total, finished, summary } = upload.job;
    if (finished) upload.close();
    return { done, total, finished, summary: structuredClone(summary) };
  },
});

const exportPart = operation({
  name: 'memory_export_part',
  description:
    'It gives the next part of an export of all projects, for `memora export` or the app.',
  effect: 'reads',
  audience: 'people',
  input: { format: z.enum(['json', 'markdown']), cursor: CURSOR.optional() },
  run: ({ format, cursor }, { store }) =>
    (format === 'json' ? archivePart : markdownPart)(store, cursor),
});

export const TRANSFER_OPERATIONS = [uploadFiles, importFiles, exportPart] as const;
