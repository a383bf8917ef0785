<!-- The keys that work in every view. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import { app } from '../app.svelte';
  import { focusRow, GO_KEY, handleKeys } from '../keys';
  import { VIEWS } from './views';

  const CHORD_MS = 1_500;
  const GO = Object.fromEntries(VIEWS.map(({ key, href }) => [key, () => goto(href)]));
  let chordUntil = 0;

  async function search(): Promise<void> {
    const field = () => document.querySelector<HTMLInputElement>('[data-search]');
    if (!field()) await goto('/');
    field()?.focus();
    field()?.select();
  }

  /** It runs before the views' own keys, so that the second key of a chord is not theirs. */
  function first(event: KeyboardEvent): void {
    if (event.timeStamp < chordUntil) handleKeys(event, GO);
    chordUntil = 0;
    if (event.key !== 'k' || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    app.overlay = app.overlay === 'palette' ? undefined : 'palette';
  }

  function last(event: KeyboardEvent): void {
    const rows = document.querySelector('[data-row]');
    const inRow = document.activeElement?.matches('[data-row]');
    handleKeys(event, {
      [GO_KEY]: () => (chordUntil = event.timeStamp + CHORD_MS),
      '/': search,
      '?': () => (app.overlay = 'shortcuts'),
      c: () => (app.composing = 'note'),
      z: () => app.undo(),
      ...(rows && { j: () => focusRow(1), k: () => focusRow(-1) }),
      ...(inRow && { ArrowDown: () => focusRow(1), ArrowUp: () => focusRow(-1) }),
    });
  }
</script>

<svelte:window onkeydowncapture={first} onkeydown={last} />
