type Bindings = Record<string, (() => unknown) | undefined>;

/** After this key, the next one names a view. */
export const GO_KEY = 'g';

/** Whether a key is meant for the page, and not for a field or a dialog. */
export function isForPage({ defaultPrevented, target }: KeyboardEvent): boolean {
  const fields = 'input:not([type=checkbox], [type=radio]), textarea, select';
  if (defaultPrevented || (target as Element).closest(fields)) return false;
  return !document.querySelector('dialog[open]');
}

/** Only the keys that move go on while they are held. */
const REPEATING = /^([jk]|Arrow\w+)$/i;

/** Runs a key's binding, unless the key is meant for a field, a dialog or the browser. */
export function handleKeys(event: KeyboardEvent, bindings: Bindings): void {
  if (event.metaKey || event.ctrlKey || event.altKey || !isForPage(event)) return;
  const binding = bindings[event.key];
  if (!binding) return;
  event.preventDefault();
  if (!event.repeat || REPEATING.test(event.key)) binding();
}

/** Moves the focus through the rows of the page's lists, starting with the first in view. */
export function focusRow(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>('[data-row]')];
  const at = rows.findIndex((row) => row.closest('li')?.contains(document.activeElement));
  const edge = rows[0]?.closest('[role=region]')?.getBoundingClientRect().top ?? 0;
  const firstInView = (): number =>
    rows.findIndex((row) => row.getBoundingClientRect().top >= edge);
  rows[Math.max(0, Math.min(rows.length - 1, at < 0 ? firstInView() : at + step))]?.focus();
}

/** Ctrl+Enter or Cmd+Enter, in any field of a form. */
export function submitOnModEnter(form: HTMLFormElement): () => void {
  const submit = (event: KeyboardEvent): void => {
    if (event.key === 'Enter' && (event.metaKey || event.ctrlKey)) form.requestSubmit();
  };
  form.addEventListener('keydown', submit);
  return () => form.removeEventListener('keydown', submit);
}

export const MOD_KEY = /Mac|iPhone|iPad/.test(navigator.platform) ? '⌘' : 'Ctrl';
