<!-- The fields of every editor. What was typed stays if saving fails. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { messageOf } from '../../shared/errors';
  import { MOD_KEY, submitOnModEnter } from '../keys';
  import Problem from '../widgets/Problem.svelte';

  interface Props {
    content: string;
    tagLine: string;
    save: () => Promise<unknown>;
    oncancel: () => void;
    /** Given while there is a draft to throw away. */
    ondiscard?: () => unknown;
    /** Something else must be decided before it can be saved. */
    blocked?: boolean;
    /** More fields. */
    children?: Snippet;
  }
  let {
    content = $bindable(),
    tagLine = $bindable(),
    save,
    oncancel,
    ondiscard,
    blocked,
    children,
  }: Props = $props();

  let saving = $state(false);
  let problem = $state<string>();

  let field: HTMLTextAreaElement;

  export function focus(): void {
    field.focus();
  }

  function onsubmit(event: SubmitEvent): void {
    event.preventDefault();
    void submit();
  }

  export async function submit(): Promise<void> {
    if (saving || blocked) return;
    [saving, problem] = [true, undefined];
    await save().catch((error: unknown) => (problem = messageOf(error)));
    saving = false;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    oncancel();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<form class="stack" {onsubmit} {onkeydown} {@attach submitOnModEnter}>
  <textarea
    class="field"
    aria-label="Content"
    placeholder="A decision, a root cause, a preference… Markdown works, and #42 links to a memory."
    required
    readonly={saving}
    dir="auto"
    bind:this={field}
    bind:value={content}
    {@attach (field) => field.focus()}></textarea>
  <div class="row wrap">
    <label class="labelled tags">
      <span>Tags</span>
      <input class="field" placeholder="Separated by commas" bind:value={tagLine} />
    </label>
    {@render children?.()}
  </div>
  <Problem message={problem} />
  <div class="row">
    <span class="grow muted small"><kbd>{MOD_KEY}</kbd> <kbd>↵</kbd></span>
    {#if ondiscard}
      <button type="button" class="button ghost" onclick={ondiscard}>Discard</button>
    {/if}
    <button type="button" class="button ghost" onclick={oncancel}>Cancel</button>
    <button class="button primary" disabled={saving || blocked}>Save</button>
  </div>
</form>

<style>
  .tags {
    flex: 1 1 180px;
  }

  @media (pointer: coarse) {
    kbd {
      display: none;
    }
  }
</style>
