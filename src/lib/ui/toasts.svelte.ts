export interface Toast {
  text: string;
  failed?: boolean;
  undo?: () => unknown;
  /** The request id of the write that `undo` takes back. */
  write?: string;
}

const SHOWN_MS = 8_000;

/** The one message at the foot of the screen. A failure stays until it is dismissed or replaced. */
class Toasts {
  current = $state.raw<Toast>();
  lastWrite: string | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  /** `undo` is offered until a memory that the app's last write concerns is changed again. */
  say(text: string, undo?: Toast['undo']): void {
    this.dismiss();
    this.current = { text, undo, write: undo && this.lastWrite };
    this.release();
  }

  /** For an `undo` that itself leaves what has changed since, and so stays on offer. */
  sayOfMany(text: string, undo?: Toast['undo']): void {
    this.say(text);
    this.current = { text, undo };
  }

  /** It stays while the focus is on it. */
  hold(): void {
    clearTimeout(this.#timer);
  }

  release(): void {
    this.hold();
    if (!this.current?.failed) this.#timer = setTimeout(() => this.dismiss(), SHOWN_MS);
  }

  fail(text: string): void {
    this.dismiss();
    this.current = { text, failed: true };
  }

  dismiss(): void {
    clearTimeout(this.#timer);
    this.current = undefined;
  }
}

export const toasts = new Toasts();
