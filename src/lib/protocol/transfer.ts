/** The caller's side of import and export, for the command line and the app. */
import { toBase64 } from '@exodus/bytes/base64.js';
import { MemoraError } from '../shared/errors';
import { checkImportSize } from '../shared/limits';
import type { ArgumentsOf, ResultOf } from '../api';
import type { ImportSummary, InputFile, Piece } from '../shared/transfer';

type TransferName = 'memory_upload_files' | 'memory_import_files' | 'memory_export_part';

/** Throws a `MemoraError` if the call fails. */
export type TransferCall = <Name extends TransferName>(
  tool: Name,
  args: ArgumentsOf<Name>,
) => Promise<ResultOf<Name>>;

type OnProgress = (done: number, total: number) => void;

export interface ImportOptions {
  dryRun?: boolean;
  /** For memories that name no project. */
  project?: string;
  /** How to read Markdown, whatever the files are called. */
  as?: 'facts' | 'documents';
  /** The lines of rule files are stored at once, and judged in the background. */
  judgeLater?: boolean;
  onProgress?: OnProgress;
  /** What was written by then stays, and importing again goes on from there. */
  signal?: { readonly aborted: boolean };
}

const PART_BYTES = 2 * 1024 * 1024;
const PARTS_PER_CALL = 500;
const MAX_ATTEMPTS = 10;

/**
 * An upload lives in the memory of one engine. If another takes over, the files are sent again, and
 * the import passes over what it finds written.
 */
export async function importFiles(
  call: TransferCall,
  files: InputFile[],
  { dryRun = false, project, as, judgeLater, onProgress, signal }: ImportOptions = {},
): Promise<ImportSummary> {
  const bytes = files.reduce((sum, file) => sum + file.bytes.length, 0);
  checkImportSize(bytes);
  const checkCancelled = (): void => {
    if (signal?.aborted) throw new MemoraError('cancelled', 'The import was cancelled.');
  };
  let summary: ImportSummary | undefined;

  for (let attempt = 1; ; attempt += 1) {
    const earlier = dryRun ? undefined : summary;
    const upload = Math.random().toString(36).slice(2);
    try {
      for (const parts of partsOf(files)) {
        checkCancelled();
        await call('memory_upload_files', { upload, parts });
      }
      const job = { upload, files: files.length, bytes, dry_run: dryRun, project, as };
      for (let round = 0; ; round += 1) {
        checkCancelled();
        const state = await call('memory_import_files', { ...job, judge_later: judgeLater, round });
        summary = earlier ? resumed(earlier, state.summary) : state.summary;
        onProgress?.(state.done, state.total);
        if (state.finished) return summary;
      }
    } catch (error) {
      if ((error as MemoraError).code !== 'upload_lost' || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** The pieces of an export, in order. Each is to be appended to the file that it names. */
export async function* exportPieces(
  call: TransferCall,
  format: 'json' | 'markdown',
  onProgress?: OnProgress,
): AsyncGenerator<Piece> {
  for (let cursor: ArgumentsOf<'memory_export_part'>['cursor']; ;) {
    const { pieces, next, done, total } = await call('memory_export_part', { format, cursor });
    yield* pieces;
    onProgress?.(done, total);
    if (!next) return;
    cursor = next;
  }
}

function* partsOf(files: InputFile[]): Generator<ArgumentsOf<'memory_upload_files'>['parts']> {
  let parts: ArgumentsOf<'memory_upload_files'>['parts'] = [];
  let size = 0;
  for (const [file, { bytes, ...place }] of files.entries()) {
    for (let offset = 0; offset === 0 || offset < bytes.length; offset += PART_BYTES) {
      const part = bytes.subarray(offset, offset + PART_BYTES);
      parts.push({ file, ...place, offset, data: toBase64(part) });
      size += part.length;
      if (size < PART_BYTES && parts.length < PARTS_PER_CALL) continue;
      yield parts;
      [parts, size] = [[], 0];
    }
  }
  if (parts.length > 0) yield parts;
}

/** The later attempt met the earlier one's work, and counted it as known. */
function resumed(earlier: ImportSummary, later: ImportSummary): ImportSummary {
  const union = (a: string[], b: string[]): string[] => [...new Set([...a, ...b])];
  return {
    ...later,
    added: earlier.added + later.added,
    documents: earlier.documents + later.documents,
    new_versions: earlier.new_versions + later.new_versions,
    duplicates: earlier.duplicates + later.duplicates,
    superseded: earlier.superseded + later.superseded,
    renumbered: earlier.renumbered + later.renumbered,
    transactions: earlier.transactions + later.transactions,
    known: Math.max(0, later.known - earlier.added - earlier.documents - earlier.duplicates),
    projects: union(earlier.projects, later.projects),
    secrets_redacted: union(earlier.secrets_redacted, later.secrets_redacted),
    samples: earlier.samples.length > 0 ? earlier.samples : later.samples,
    conflicts: [...earlier.conflicts, ...later.conflicts],
    removed: [...earlier.removed, ...later.removed],
  };
}
