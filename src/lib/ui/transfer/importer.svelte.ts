import { messageOf } from '../../shared/errors';
import { importFiles, type TransferCall } from '../../protocol/transfer';
import { describeRemark, type ImportSummary } from '../../shared/transfer';
import { readPicked, type Chosen, type Picked } from '../../protocol/files/picked';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';

export const call: TransferCall = (tool, args) => app.engine.call(tool, args);

/** An import, from its preview to its summary. It goes on while other views are open. */
class Importer {
  files = $state.raw<Chosen['files']>([]);
  project = $state('');
  as = $state<'facts' | 'documents'>();
  running = $state<{ dryRun: boolean; done?: number; total?: number }>();
  summary = $state.raw<ImportSummary>();
  problem = $state<string>();

  #remarks: Omit<Chosen, 'files'> = { problems: [], notes: [] };
  #controller: AbortController | undefined;

  async choose(picked: Picked[]): Promise<void> {
    if (this.running?.dryRun === false) return toasts.fail('Wait for the import that is running.');
    this.reset();
    const { signal } = (this.#controller = new AbortController());
    try {
      const { files, ...remarks } = await readPicked(picked);
      if (signal.aborted) return;
      [this.files, this.#remarks] = [files, remarks];
      if (files.length > 0) return void this.run(true);
      const lacks = 'That holds no Markdown file, rule file, memories.db or memory.jsonl.';
      this.problem = [lacks, ...remarks.problems.map(describeRemark)].join(' ');
    } catch (error) {
      this.problem = messageOf(error);
    }
  }

  async run(dryRun: boolean): Promise<void> {
    // A field that loses the focus as it goes must not end the import for another preview.
    if (this.running?.dryRun === false) return;
    this.#controller?.abort();
    const { signal } = (this.#controller = new AbortController());
    this.summary = this.problem = undefined;
    this.running = { dryRun };
    try {
      const summary = await importFiles(call, this.files, {
        dryRun,
        project: this.project.trim() || undefined,
        as: this.as,
        signal,
        onProgress: (done, total) => signal.aborted || (this.running = { dryRun, done, total }),
      });
      summary.problems.push(...this.#remarks.problems);
      summary.notes.push(...this.#remarks.notes);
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
