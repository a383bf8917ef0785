<!-- Asks which statements no longer hold, and what takes their place. -->
<script lang="ts">
  import { untrack, type Snippet } from 'svelte';
  import type { MemoryDetail } from '../../features/views/detail';
  import type { Quote } from '../../model/lineage';
  import { refTo } from '../../shared/calls';
  import { messageOf } from '../../shared/errors';
  import { app } from '../app.svelte';
  import { submitOnModEnter } from '../keys';
  import { once } from '../once';
  import { undoDecisions } from '../review/verdicts';
  import { firstLine } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import { toasts } from '../toasts.svelte';
  import Choice from '../widgets/Choice.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import Problem from '../widgets/Problem.svelte';

  interface Props {
    memory: MemoryDetail;
    statements: Quote[];
    chosen: Quote[];
    onclose: () => void;
    /** More buttons. */
    children?: Snippet;
  }
  let { memory, statements, chosen, onclose, children }: Props = $props();

  let starts = $state(untrack(() => chosen.map(({ start }) => start)));
  let by = $state<'new' | 'stored'>('new');
  let typed = $state<string>();
  let number = $state('');
  let problem = $state<string>();

  const quotes = $derived(statements.filter(({ start }) => starts.includes(start)));
  // Most often a word or two have changed.
  const content = $derived(typed ?? quotes.map(({ text }) => text).join(' '));
  const near = $derived(
    [...memory.links.map(({ card }) => card), ...memory.similar].filter(
      (card) => !card.superseded_by,
    ),
  );

  const save = once(async () => {
    const id = Number(number.replace('#', ''));
    const card = near.find((one) => one.id === id);
    const successor = by === 'new' ? { content } : { by: card ? refTo(card) : id };
    try {
      const done = await app.engine.call('app_outdate', {
        memory_id: refTo(memory),
        quotes,
        ...successor,
      });
      onclose();
      const secret = done.redacted ? ' A secret was redacted.' : '';
      toasts.say(`Outdated by #${done.by}.${secret}`, () => undoDecisions([done.decision]));
    } catch (error) {
      problem = messageOf(error);
    }
  });

  function cancel(): void {
    if (!typed || confirm('Discard what you typed?')) onclose();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    if (quotes.length > 0) void save();
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    cancel();
  }

  function showChosen(form: HTMLElement): void {
    const box = form.querySelector('[type=checkbox]:checked');
    box?.scrollIntoView({ block: 'center' });
    form.querySelector<HTMLElement>(box ? 'textarea' : 'input')!.focus();
  }
</script>

<Dialog title="Outdate a statement" {onclose} sticky>
  <!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
  <form
    class="stack"
    {onsubmit}
    {onkeydown}
    {@attach submitOnModEnter}
    {@attach (form) => void requestAnimationFrame(() => showChosen(form))}
  >
    <fieldset>
      <legend class="heading">What no longer holds</legend>
      <div class="card">
        {#each statements as { text, start } (start)}
          <label>
            <input type="checkbox" value={start} bind:group={starts} />
            <span class="clamp" dir="auto"><Inline {text} mentions={{}} /></span>
          </label>
        {/each}
      </div>
    </fieldset>
    <div class="row wrap">
      <span class="heading grow">What holds now</span>
      <Choice
        label="Replace it with"
        options={{ new: 'A new note', stored: 'A stored memory' }}
        value={by}
        onchange={(value) => (by = value)}
      />
    </div>
    {#if by === 'new'}
      <textarea
        class="field"
        aria-label="What holds now"
        required
        dir="auto"
        bind:value={() => content, (text) => (typed = text)}></textarea>
    {:else}
      <input
        class="field"
        aria-label="Memory number"
        placeholder="#42"
        pattern="\s*#?\d+\s*"
        title="A memory’s number, such as #42"
        list="near"
        required
        bind:value={number}
      />
      <datalist id="near">
        {#each near as card, place (place)}<option value="#{card.id}">
            {firstLine(card.text)}
          </option>{/each}
      </datalist>
    {/if}
    <p class="muted small">
      The words stay here, struck through, and agents no longer get them. If they were never true,
      edit the text instead.
    </p>
    <Problem message={problem} />
    <div class="row">
      {@render children?.()}
      <span class="grow"></span>
      <button type="button" class="button ghost" onclick={cancel}>Cancel</button>
      <button class="button primary" disabled={quotes.length === 0}>Outdate</button>
    </div>
  </form>
</Dialog>

<style>
  fieldset {
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }

  legend {
    margin-bottom: 6px;
    padding: 0;
  }

  .card {
    max-height: 28dvh;
    padding: 4px;
    overflow-y: auto;
  }

  label {
    display: flex;
    align-items: baseline;
    gap: 8px;
    padding: 7px 8px;
    border-radius: var(--radius);
    cursor: pointer;
    --lines: 4;
  }

  label:hover {
    background: var(--hover);
  }

  label input {
    flex: none;
    translate: 0 2px;
  }

  :checked + span {
    color: var(--muted);
    text-decoration: line-through;
  }

  textarea.field {
    min-height: 72px;
  }
</style>
