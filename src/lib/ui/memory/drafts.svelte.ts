import { beforeNavigate } from '$app/navigation';
import type { Unsaved } from '../../model/editing';
import { messageOf } from '../../shared/errors';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';

const PAUSE_MS = 400;

/** Keeps what an editor holds, from a pause in the typing until it is saved or discarded. */
export class DraftKeeper {
  #wanted: Unsaved | undefined;
  #kept: string | undefined;
  /** Until it has been read, an earlier draft must not be overwritten. */
  readonly #read: Promise<void>;
  #writing = 0;
  #ended = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `typed` gives undefined while there is nothing to keep. `resume` gets an earlier draft. */
  constructor(
    private readonly key: string,
    typed: () => Unsaved | undefined,
    resume: (draft: Unsaved) => void,
  ) {
    this.#read = app.attempt('app_draft', { key }).then((found) => {
      this.#kept = JSON.stringify(found?.draft);
      if (!found?.draft || this.#ended) return;
      resume(found.draft);
      this.#wanted = typed();
    });
    $effect(() => {
      this.#wanted = typed();
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => void this.#write(), PAUSE_MS);
    });
    $effect(() => () => void this.#close());
    // The browser asks only in the moment in which the last keys are not stored yet.
    beforeNavigate(({ willUnload, cancel }) => {
      if (!willUnload) return;
      if (this.#writing > 0 || this.#isBehind()) cancel();
      void this.#write();
    });
  }

  /** The text has been saved, or the person wants it no longer. */
  async end(): Promise<void> {
    this.#ended = true;
    await this.#write();
  }

  async #close(): Promise<void> {
    clearTimeout(this.#timer);
    const isLeft = !this.#ended && this.#wanted;
    // Its memory may have been purged.
    const found =
      (await this.#write()) && isLeft && (await app.attempt('app_draft', { key: this.key }));
    if (found && found.draft) toasts.say('Kept as a draft.');
    // A draft is no change to the store, so no view would read it again.
    app.revision++;
  }

  #isBehind(): boolean {
    return JSON.stringify(this.#ended ? undefined : this.#wanted) !== this.#kept;
  }

  async #write(): Promise<boolean> {
    await this.#read;
    if (!this.#isBehind()) return true;
    const draft = this.#ended ? undefined : this.#wanted;
    this.#kept = JSON.stringify(draft);
    this.#writing += 1;
    try {
      await app.engine.call('app_keep_draft', { key: this.key, draft });
      return true;
    } catch (error) {
      this.#kept = '';
      toasts.fail(`The draft was not kept. ${messageOf(error)}`);
      return false;
    } finally {
      this.#writing -= 1;
    }
  }
}

export const tagLineOf = (tags: string[]): string => tags.join(', ');
export const tagsIn = (line: string): string[] =>
  line.split(',').flatMap((tag) => tag.trim() || []);
