import { messageOf } from '../../shared/errors';
import { importFiles, type TransferCall } from '../../protocol/transfer';
import type { ImportSummary } from '../../shared/transfer';
import { checkImportSize } from '../../shared/limits';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';
import type { Picked } from './dropped';

export const call: TransferCall = (tool, args) => app.engine.call(tool, args);

/** An import, from its preview to its summary. It goes on while other views are open. */
class Importer {
  files = $state.raw<Picked[]>([]);
  project = $state('');
  as = $state<'facts' | 'documents'>();
  running = $state<{ dryRun: boolean; done?: number; total?: number }>();
  summary = $state.raw<ImportSummary>();
  problem = $state<string>();

  #controller: AbortController | undefined;

  choose(files: Picked[]): void {
    if (this.running?.dryRun === false) return toasts.fail('Wait for the import that is running.');
    this.reset();
    this.files = files;
    if (files.length > 0) void this.run(true);
    else this.problem = 'That holds no Markdown, JSON or database file.';
  }

  async run(dryRun: boolean): Promise<void> {
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    this.summary = this.problem = undefined;
    this.running = { dryRun };
    try {
      checkImportSize(this.files.reduce((sum, { file }) => sum + file.size, 0));
      const files = await Promise.all(
        this.files.map(async ({ path, file }) => ({
          path,
          bytes: new Uint8Array(await file.arrayBuffer()),
        })),
      );
      const summary = await importFiles(call, files, {
        dryRun,
        project: this.project.trim() || undefined,
        as: this.as,
        signal,
        onProgress: (done, total) => signal.aborted || (this.running = { dryRun, done, total }),
      });
      if (!signal.aborted) this.summary = summary;
    } catch (error) {
      if (!signal.aborted) this.problem = messageOf(error);
    }
    if (!signal.aborted) this.running = undefined;
  }

  reset(): void {
    this.#controller?.abort();
    this.files = [];
    this.running = this.summary = this.problem = undefined;
  }
}

export const importer = new Importer();
