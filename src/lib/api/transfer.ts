/** Memories in and out. `protocol/transfer.ts` makes the calls that only people may. */
import { z } from 'zod';
import { drawGraph } from '../features/transfer/graph-export';
import { GRAPH_PAGE_MARK } from '../features/transfer/graph-page';
import { importRound } from '../features/transfer/import';
import { exportRecords, importRecords } from '../features/transfer/python/exchange';
import { checkout, projectName } from '../model/schemas';
import { ALL_PROJECTS } from '../model/projects';
import { archivePart } from '../features/transfer/archive-export';
import { CURSOR } from '../features/transfer/export';
import { markdownPart } from '../features/transfer/markdown-export';
import { Upload } from '../features/transfer/uploads';
import * as inputs from './inputs';
import { LIMITS } from '../shared/limits';
import { operation } from './operation';
import type { FileResult } from '../shared/calls';

const upload = z.string().min(1).max(100);
const count = z.int().min(0);

export const exportMemories = operation({
  name: 'memory_export',
  description:
    'All memories as plain records that memory_import takes, superseded ones too. For a backup with history and attachments, the user runs `memora export`.',
  effect: 'reads',
  audience: 'all',
  unmarked: true,
  input: { offset: inputs.offset, project: inputs.readProject },
  run: ({ offset, project }, call) => exportRecords(call, offset, project),
});

export const importMemories = operation({
  name: 'memory_import',
  description:
    'Store the records of a memory_export under new ids, unjudged. append adds all; merge skips texts that are stored; replace also moves the project’s other memories to the trash, and does nothing if a record is invalid.',
  effect: 'destroys',
  audience: 'all',
  input: {
    data: z.array(z.unknown().meta({ type: 'object' })).max(LIMITS.recordsPerImport),
    strategy: z.enum(['append', 'merge', 'replace']).default('append'),
    project: inputs.anyProject.refine(
      (name) => name !== ALL_PROJECTS,
      'name one project, or "global".',
    ),
  },
  run: ({ data, strategy, project }, call) => importRecords(call, data, strategy, project),
});

export const exportGraph = operation({
  name: 'memory_export_graph',
  description:
    'Write the memories and their links as one HTML file that needs no network. It replaces no file but an earlier graph.',
  effect: 'writes',
  audience: 'all',
  files: { write: { path: 'output_path', fallback: 'memora-graph.html', mark: GRAPH_PAGE_MARK } },
  input: {
    output_path: inputs.filePath.optional().describe('Default: memora-graph.html.'),
    min_score: z
      .number()
      .min(0)
      .max(1)
      .default(0.25)
      .describe('The least cosine for a similarity edge.'),
    project: inputs.readProject,
  },
  async run({ min_score, project }, call) {
    const { html, ...counts } = await drawGraph(call, min_score, project);
    const saved: FileResult = { file: { encoding: 'utf8', data: html } };
    return { ...counts, ...saved };
  },
});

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
        location: z.string().min(1).optional(),
        checkout: checkout.optional(),
        repository: z.string().min(1).optional(),
        project: projectName
          .refine((name) => name !== ALL_PROJECTS, 'name one project, or "global".')
          .optional(),
        scope: z.array(z.string()).optional(),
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
    judge_later: z.boolean().default(false),
    project: inputs.anyProject,
  },
  run: (args, call) => importRound(call, args),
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
