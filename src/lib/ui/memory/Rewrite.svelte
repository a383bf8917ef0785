<!-- Edits a memory. It holds the memory's uid and the version that it started from. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import type { Conflict } from '../../features/memories/rewrite';
  import type { MemoryDetail } from '../../features/views/detail';
  import type { Base } from '../../model/editing';
  import { count } from '../../shared/format';
  import { combine } from '../../text/combine';
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import BothSides from './BothSides.svelte';
  import { DraftKeeper, tagLineOf, tagsIn } from './drafts.svelte';
  import EditorForm from './EditorForm.svelte';

  let { memory, onclose }: { memory: MemoryDetail; onclose: () => void } = $props();

  const { uid, text, tags, superseded_by } = untrack(() => memory);
  let base = $state.raw<Base>({ uid, content: text, tags, current: !superseded_by });
  let content = $state(text);
  let tagLine = $state(tagLineOf(tags));
  let conflict = $state.raw<Conflict>();
  let notice = $state<string>();

  const changes = $derived({
    ...(content !== base.content && { content }),
    ...(tagLine !== tagLineOf(base.tags) && { tags: tagsIn(tagLine) }),
  });
  const dirty = $derived(Object.keys(changes).length > 0);
  const isOvertaken = $derived(
    base.uid === uid && (memory.text !== base.content || (base.current && memory.superseded_by)),
  );

  const keeper = new DraftKeeper(
    uid,
    () => (dirty ? { content, tagLine, base } : undefined),
    (draft) => {
      const early = content;
      ({ content, tagLine } = draft);
      // The first keys may come before the draft does.
      if (early !== text) content = combine(text, content, early).text;
      [base, notice] = [draft.base!, 'This is your unsaved draft.'];
    },
  );

  async function save(): Promise<void> {
    const result = dirty ? await app.engine.call('app_edit', { base, ...changes }) : undefined;
    if (result && 'conflict' in result)
      return void ([conflict, notice] = [result.conflict, undefined]);
    await discard();
    if (!result) return;
    const { saved } = result;
    const where = saved.uid === uid ? '' : ` in #${saved.id}`;
    toasts.say(`Saved${where}.${saved.redacted ? ' A secret was redacted.' : ''}`);
  }

  async function discard(): Promise<void> {
    await keeper.end();
    onclose();
  }

  /** From here on, the edit is one of their version. */
  function rebase({ uid, content, tags, current }: Conflict): void {
    const mine = changes.tags ?? base.tags;
    const kept = tags.filter((tag) => mine.includes(tag) || !base.tags.includes(tag));
    const added = mine.filter((tag) => !base.tags.includes(tag) && !tags.includes(tag));
    tagLine = tagLineOf([...kept, ...added]);
    [base, conflict] = [{ uid, content, tags, current }, undefined];
  }

  let form: EditorForm;

  async function choose(theirs: Conflict, choice: 'theirs' | 'mine' | 'both'): Promise<void> {
    if (choice === 'both') {
      const { text, clashes } = combine(base.content, theirs.content, content);
      content = text;
      notice = clashes
        ? `You both changed ${count(clashes, 'passage')}. Each is here twice, theirs first. Keep what holds, and save.`
        : 'Both changes are in this text. Check it, and save.';
    } else if (choice === 'theirs') content = theirs.content;
    rebase(theirs);
    if (choice === 'both') form.focus();
    else await form.submit();
  }
</script>

{#if conflict}
  <BothSides
    {base}
    theirs={conflict}
    mine={content}
    onchoose={(choice) => choose(conflict!, choice)}
  />
{:else if isOvertaken && dirty && !notice}
  <p class="callout warn" role="status">
    It has changed since you began. When you save, you will see both versions.
  </p>
{:else if notice}
  <p class="callout" role="status">{notice}</p>
{/if}
<EditorForm
  bind:this={form}
  bind:content
  bind:tagLine
  {save}
  blocked={conflict !== undefined}
  oncancel={onclose}
  ondiscard={notice ? discard : undefined}
/>
