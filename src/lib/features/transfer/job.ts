/**
 * An import: files are read whole into steps, which then run a few at a time. Every step can tell
 * from the store whether it has been done, which is what lets an import be repeated and resumed.
 */
import { Rehearsal } from '../absorb/rehearsal';
import { MemoraError, Unreadable } from '../../shared/errors';
import type { Draft } from '../../model/payloads';
import type { Call } from '../call';
import { pause } from '../../shared/pause';
import type { Store } from '../../store/store';
import { preview } from '../../shared/preview';
import { Redactor } from '../../text/redact';
import { emptySummary, type Format, type ImportSummary } from '../../shared/transfer';

export interface Step {
  /** How many records it stands for. */
  size: number;
  run(call: Call): void | Promise<void>;
}

const SAMPLES = 8;
const BUSY_MS = 20;
const ROUND_MS = 700;

export class Job {
  readonly redactor = new Redactor();
  readonly rehearsal: Rehearsal | undefined;
  done = 0;
  total = 0;

  readonly #summary: ImportSummary;
  readonly #steps: Step[] = [];
  #first = 0;
  #next = 0;
  #pausedAt = performance.now();

  constructor(
    readonly store: Store,
    readonly dryRun: boolean,
  ) {
    this.#summary = emptySummary(dryRun);
    this.rehearsal = dryRun ? new Rehearsal() : undefined;
  }

  get summary(): ImportSummary {
    this.#summary.secrets_redacted = [...this.redactor.kinds];
    return this.#summary;
  }

  get finished(): boolean {
    return this.#next === this.#steps.length;
  }

  plan(format: Format, steps: Step[]): void {
    const source = this.#summary.sources.find((held) => held.format === format);
    if (source) source.files += 1;
    else this.#summary.sources.push({ format, files: 1 });
    for (const step of steps) {
      this.#steps.push(step);
      this.total += step.size;
    }
  }

  /** Plans steps that come before those of any file. */
  planFirst(steps: Step[]): void {
    for (const step of steps) {
      this.#steps.splice(this.#first++, 0, step);
      this.total += step.size;
    }
  }

  /** Runs steps for a moment, or with `toTheEnd` all of them. */
  async advance(call: Call, toTheEnd = false): Promise<void> {
    const stepwise = withFreshSteps(call);
    for (const deadline = performance.now() + ROUND_MS; !this.finished;) {
      call.checkCancelled();
      const step = this.#steps[this.#next]!;
      await step.run(stepwise);
      this.#next += 1;
      this.done += step.size;
      await this.breathe();
      call.progress(this.done, this.total);
      if (!toTheEnd && performance.now() > deadline) return;
    }
  }

  /** Lets other calls in, if it has been a while. */
  async breathe(): Promise<void> {
    if (performance.now() - this.#pausedAt < BUSY_MS) return;
    await pause();
    this.#pausedAt = performance.now();
  }

  gained(
    kind: 'added' | 'documents',
    { project, content }: Pick<Draft, 'project' | 'content'>,
  ): void {
    const { projects, samples } = this.#summary;
    this.#summary[kind] += 1;
    if (!projects.includes(project)) projects.push(project);
    if (samples.length < SAMPLES) samples.push(preview(content, 200));
  }

  note(file: string, position: string | undefined, message: string): void {
    this.#summary.notes.push({ file, position, message: this.redactor.text(message) });
  }

  /** Reports bad input. Any other error ends the import. */
  reject(file: string, position: string | undefined, error: unknown): void {
    const invalid = error instanceof MemoraError && error.code === 'invalid_input';
    if (!invalid && !(error instanceof Unreadable)) throw error;
    this.#summary.problems.push({
      file,
      position: (error as Unreadable).position ?? position,
      message: this.redactor.text(error.message),
    });
  }
}

/** Gives each write a step of its own, so that code which writes once for a call can run many times. */
function withFreshSteps(call: Call): Call {
  let step = 0;
  return {
    ...call,
    paged: false,
    progress: () => undefined,
    written: () => undefined,
    write(body) {
      while (call.written(step)) step += 1;
      return call.write(body, step);
    },
  };
}
