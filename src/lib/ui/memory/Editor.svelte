<!-- The form for a new memory, and for an edit. What was typed stays if saving fails. -->
<script lang="ts">
  import { beforeNavigate } from '$app/navigation';
  import { untrack, type Snippet } from 'svelte';
  import { messageOf } from '../../shared/errors';
  import { MOD_KEY, submitOnModEnter } from '../keys';
  import Problem from '../widgets/Problem.svelte';

  interface Props {
    text?: string;
    tags?: string[];
    /** The text is not stored yet, so it can be saved as it is. */
    isDraft?: boolean;
    /** It is given only what was changed, so that an agent's edit of the rest stands. */
    save: (changes: { content?: string; tags?: string[] }) => Promise<void>;
    oncancel: () => void;
    /** More fields. */
    children?: Snippet;
  }
  let { text = '', tags = [], isDraft, save, oncancel, children }: Props = $props();

  const start = untrack(() => ({ content: text, tagLine: tags.join(', ') }));
  let { content, tagLine } = $state(start);
  let saving = $state(false);
  let problem = $state<string>();

  const changes = $derived({
    ...(content !== start.content && { content }),
    ...(tagLine !== start.tagLine && {
      tags: tagLine.split(',').flatMap((tag) => tag.trim() || []),
    }),
  });
  const dirty = $derived(Object.keys(changes).length > 0);

  beforeNavigate(({ cancel, willUnload }) => {
    if (dirty && !saving && (willUnload || !confirm('Leave without saving?'))) cancel();
  });

  async function onsubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    if (saving) return;
    if (!dirty && !isDraft) return oncancel();
    saving = true;
    try {
      await save(changes);
    } catch (error) {
      problem = messageOf(error);
    }
    saving = false;
  }

  function onkeydown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || event.isComposing) return;
    event.preventDefault();
    if (!dirty || confirm('Discard what you typed?')) oncancel();
  }
</script>

<!-- svelte-ignore a11y_no_noninteractive_element_interactions -->
<form class="stack" {onsubmit} {onkeydown} {@attach submitOnModEnter}>
  <textarea
    class="field"
    aria-label="Content"
    placeholder="A decision, a root cause, a preference… Markdown works, and #42 links to a memory."
    required
    dir="auto"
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
    <button type="button" class="button ghost" onclick={oncancel}>Cancel</button>
    <button class="button primary" disabled={saving}>Save</button>
  </div>
</form>

<style>
  .tags {
    flex: 1 1 180px;
  }
</style>
