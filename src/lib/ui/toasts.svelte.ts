export interface Toast {
  text: string;
  failed?: boolean;
  undo?: () => unknown;
}

const SHOWN_MS = 8_000;

/** The one message at the foot of the screen. A failure stays until it is dismissed or replaced. */
class Toasts {
  current = $state.raw<Toast>();
  #timer: ReturnType<typeof setTimeout> | undefined;

  say(text: string, undo?: Toast['undo']): void {
    this.dismiss();
    this.current = { text, undo };
    this.#timer = setTimeout(() => this.dismiss(), SHOWN_MS);
  }

  fail(text: string): void {
    this.dismiss();
    this.current = { text, failed: true };
  }

  undo(): void {
    const undo = this.current?.undo;
    this.dismiss();
    undo?.();
  }

  dismiss(): void {
    clearTimeout(this.#timer);
    this.current = undefined;
  }
}

export const toasts = new Toasts();
