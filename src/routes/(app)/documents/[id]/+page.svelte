<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { app } from '$lib/ui/app.svelte';
  import { treeOf } from '$lib/ui/documents/tree';
  import Tree from '$lib/ui/documents/Tree.svelte';
  import { author, count, dateTime } from '$lib/shared/format';
  import { Live } from '$lib/ui/live.svelte';
  import { actOn } from '$lib/ui/bulk/act';
  import Purge from '$lib/ui/memory/Purge.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Markdown from '$lib/ui/text/Markdown.svelte';
  import { toasts } from '$lib/ui/toasts.svelte';
  import Choice from '$lib/ui/widgets/Choice.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';

  /** A megabyte of Markdown would hold the page for seconds. */
  const PAGE_CHARS = 100_000;

  const live = new Live('app_document', () => ({ memory_id: Number(page.params.id) || 0 }));
  const doc = $derived(live.value);
  let mode = $state<'rendered' | 'source'>('rendered');
  let chars = $state(PAGE_CHARS);
  let purging = $state(false);
  let original = $state<HTMLElement>();

  function show(title: string): void {
    // Where the tree is below the text, scrolling would take it out of sight.
    if (!original || original.scrollHeight <= original.clientHeight) return;
    [...original.querySelectorAll('h1, h2, h3, h4, h5, h6')]
      .find((heading) => heading.textContent === title)
      ?.scrollIntoView({ behavior: 'smooth' });
  }

  async function remove({ card, versions }: NonNullable<typeof doc>): Promise<void> {
    const { version } = versions.find(({ id }) => id === card.id)!;
    const args = { document_key: card.document!, project: card.project, version };
    if (await app.attempt('memory_delete_document', args))
      toasts.say(`Version ${version} is in the trash.`, () =>
        actOn([card.uid], { kind: 'restore' }),
      );
  }
</script>

<View title={doc?.card.document ?? 'Document'} parent={{ name: 'Documents', href: '/documents' }}>
  {#snippet actions()}
    {#if doc}
      <button class="button ghost" onclick={() => (purging = true)}>Purge</button>
      {#if doc.card.trashed_at}
        <button class="button" onclick={() => actOn([doc.card.uid], { kind: 'restore' })}>
          Restore
        </button>
      {:else}
        <button class="button ghost" onclick={() => remove(doc)}>Delete</button>
      {/if}
      <select
        class="field"
        aria-label="Version"
        value={doc.card.id}
        onchange={({ currentTarget }) => goto(`/documents/${currentTarget.value}`)}
      >
        {#each doc.versions as { id, version } (id)}<option value={id}>
            Version {version}
          </option>{/each}
      </select>
    {/if}
  {/snippet}
  {#if doc}
    {const { card } = $derived(doc)}
    <div class="sides">
      <!-- svelte-ignore a11y_no_noninteractive_tabindex (the keyboard must be able to scroll it) -->
      <section bind:this={original} class="original" aria-label="Original" tabindex="0">
        <div class="row wrap">
          <span class="grow muted small">
            {card.project} · {author(card.agent)} · {dateTime(card.createdAt)}
          </span>
          <Choice
            label="Show"
            options={{ rendered: 'Rendered', source: 'Source' }}
            value={mode}
            onchange={(value) => (mode = value)}
          />
        </div>
        {#if card.trashed_at}
          <p class="callout">This version is in the trash.</p>
        {:else if card.superseded_by}
          <p class="callout warn">
            There is a <a class="link" href="/documents/{card.superseded_by[0]}">newer version</a>.
          </p>
        {/if}
        {#if mode === 'source'}
          <pre>{doc.original.slice(0, chars)}</pre>
        {:else}
          <Markdown text={doc.original.slice(0, chars)} mentions={card.mentions} />
        {/if}
        {#if doc.original.length > chars}
          <button class="button" onclick={() => (chars *= 2)}>Show more</button>
        {/if}
      </section>
      <section class="fragments" aria-label="Fragments">
        <h2 class="heading">{count(doc.fragments.length, 'fragment')}</h2>
        {#key card.id}<Tree branch={treeOf(doc.fragments)} onshow={show} />{/key}
      </section>
    </div>
  {:else}
    <div class="column"><Problem message={live.failure?.message} /></div>
  {/if}
</View>

{#if purging && doc}
  <Purge memory={doc.card} onclose={() => (purging = false)} onpurged={() => goto('/documents')} />
{/if}

<style>
  .sides {
    display: grid;
    grid-template: 100% / minmax(0, 3fr) minmax(0, 2fr);
    height: 100%;
  }

  section {
    overflow-y: auto;
    outline-offset: -2px;
  }

  .original {
    padding: 18px max(var(--gutter), 3cqw) 48px;
    scroll-padding: 18px;
  }

  .original > :is(.row, .callout) {
    margin-bottom: 18px;
  }

  .fragments {
    padding: 22px 14px;
    border-left: 1px solid var(--line);
  }

  h2 {
    margin: 0 6px 8px;
  }

  pre {
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }

  @container view (max-width: 760px) {
    .sides {
      display: block;
      height: auto;
    }

    .fragments {
      border-top: 1px solid var(--line);
      border-left: 0;
    }
  }
</style>
