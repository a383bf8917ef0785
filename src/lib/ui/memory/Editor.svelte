<!-- An editor that keeps no draft, and so asks before it loses what was typed. -->
<script lang="ts">
  import { beforeNavigate } from '$app/navigation';
  import { untrack } from 'svelte';
  import { tagLineOf, tagsIn } from './drafts.svelte';
  import EditorForm from './EditorForm.svelte';

  interface Props {
    text?: string;
    tags?: string[];
    /** The text is not stored yet, so it can be saved as it is. */
    isDraft?: boolean;
    /** It is given only what was changed. */
    save: (changes: { content?: string; tags?: string[] }) => Promise<void>;
    oncancel: () => void;
  }
  let { text = '', tags = [], isDraft, save, oncancel }: Props = $props();

  const start = untrack(() => ({ content: text, tagLine: tagLineOf(tags) }));
  let { content, tagLine } = $state(start);

  const changes = $derived({
    ...(content !== start.content && { content }),
    ...(tagLine !== start.tagLine && { tags: tagsIn(tagLine) }),
  });
  const dirty = $derived(Object.keys(changes).length > 0);
  const mayLose = (): boolean => !dirty || confirm('Discard what you typed?');

  beforeNavigate(({ cancel, willUnload }) => {
    if (willUnload ? dirty : !mayLose()) cancel();
  });
</script>

<EditorForm
  bind:content
  bind:tagLine
  save={async () => (dirty || isDraft ? save(changes) : oncancel())}
  oncancel={() => mayLose() && oncancel()}
/>
