/** Keeps an action from firing twice. */

const CONTROL = 'button:not([data-repeats]), a[href]';
const DOUBLE_TAP_MS = 350;
const DOUBLE_TAP_PX = 24;

/**
 * The second half of a double click, or a held Enter, would fire the same control again or the one
 * that has taken its place. So no button or link gets it, unless it has `data-repeats`.
 */
export function ignoreRepeats(): () => void {
  let last: MouseEvent | undefined;
  const swallow = (event: Event): void => {
    if (!(event.target as Element).closest(CONTROL)) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  const onclick = (event: MouseEvent): void => {
    // Safari does not count taps.
    const isSecondTap =
      last !== undefined &&
      (event as PointerEvent).pointerType === 'touch' &&
      event.timeStamp - last.timeStamp < DOUBLE_TAP_MS &&
      Math.hypot(event.x - last.x, event.y - last.y) < DOUBLE_TAP_PX;
    last = event;
    if (event.detail > 1 || isSecondTap) swallow(event);
  };
  const onkeydown = (event: KeyboardEvent): void => {
    if (event.repeat && event.key === 'Enter') swallow(event);
  };
  const listening = new AbortController();
  addEventListener('click', onclick, { capture: true, signal: listening.signal });
  addEventListener('keydown', onkeydown, { capture: true, signal: listening.signal });
  return () => listening.abort();
}

/** An action of several steps, which does nothing while its last run goes on. */
export function once<Args extends unknown[]>(
  action: (...args: Args) => Promise<unknown>,
): (...args: Args) => Promise<void> {
  let running = false;
  return async (...args) => {
    if (running) return;
    running = true;
    await action(...args).finally(() => (running = false));
  };
}
