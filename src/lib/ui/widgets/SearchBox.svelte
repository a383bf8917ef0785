<!-- Edits the `q` of the address. -->
<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { focusRow } from '../keys';
  import { param, setParams } from '../url';

  /** `resets` are the parameters that a new query makes void. */
  let { label, resets = [] }: { label: string; resets?: string[] } = $props();
  let input: HTMLInputElement;

  // While it is typed in, the address lags behind the field.
  $effect(() => {
    const query = param('q') ?? '';
    if (document.activeElement !== input) input.value = query;
  });

  function onkeydown(event: KeyboardEvent): void {
    if (event.isComposing) return;
    if (event.key === 'Escape' && !input.value) input.blur();
    if (event.key !== 'ArrowDown' && event.key !== 'Enter') return;
    event.preventDefault();
    focusRow(1);
  }
</script>

<label class="row">
  <Search size={15} />
  <input
    bind:this={input}
    class="field"
    type="search"
    data-search
    aria-label={label}
    placeholder={label}
    autocomplete="off"
    oninput={() =>
      setParams({ ...Object.fromEntries(resets.map((name) => [name, ''])), q: input.value })}
    {onkeydown}
  />
</label>

<style>
  label {
    position: relative;
    flex: 1 1 220px;
    color: var(--muted);
  }

  label > :global(svg) {
    position: absolute;
    left: 9px;
  }

  input {
    width: 100%;
    padding-left: 30px;
    color: var(--text);
  }
</style>
