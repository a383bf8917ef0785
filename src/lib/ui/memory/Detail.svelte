<!-- One memory in full, on its own page or beside the graph. -->
<script lang="ts">
  import type { MemoryDetail } from '../../features/views/detail';
  import { refTo } from '../../shared/calls';
  import { Live } from '../live.svelte';
  import DraftNotice from './DraftNotice.svelte';
  import Images from './Images.svelte';
  import Links from './Links.svelte';
  import Properties from './Properties.svelte';
  import Rewrite from './Rewrite.svelte';
  import Standing from './Standing.svelte';
  import Statements from './Statements.svelte';
  import Versions from './Versions.svelte';

  interface Props {
    memory: MemoryDetail;
    editing?: boolean;
    hrefOf?: (id: number) => string;
  }
  let { memory, editing = $bindable(false), hrefOf = (id) => `/memory/${id}` }: Props = $props();

  const changeable = $derived(!memory.document && !memory.trashed_at && !memory.sameAs);

  // A long history and many links come in parts. Each click doubles both.
  let most = $state<{ versions: number; links: number }>();
  const longer = new Live('app_memory', () =>
    most ? { memory_id: refTo(memory), ...most } : null,
  );
  const lists = $derived(longer.value?.uid === memory.uid ? longer.value : memory);

  function showMore(): void {
    const [versions, links] = [2 * lists.versions.length, 2 * lists.links.length];
    most = { versions: Math.max(50, versions), links: Math.max(100, links) };
  }
</script>

<div class="frame">
  <div class="detail">
    <article class="stack">
      <Standing {memory} {editing} />
      {#if editing}
        <Rewrite {memory} onclose={() => (editing = false)} />
      {:else}
        <DraftNotice uid={memory.uid} onresume={() => (editing = true)} />
        <Statements {memory} {changeable}>
          {#snippet children(outdate)}
            {#if memory.document}
              <p>
                <a class="link" href="/documents/{memory.id}">
                  Open the document {memory.document}
                </a>
              </p>
            {/if}
            <Images {memory} {changeable} beside={outdate} />
          {/snippet}
        </Statements>
      {/if}
    </article>
    <div class="properties"><Properties {memory} /></div>
    <div class="rest stack">
      {#if memory.versions.length > 1}
        <Versions versions={lists.versions} />
      {/if}
      {#if lists.hasEarlier}
        <button class="button" onclick={showMore}>Show earlier versions</button>
      {/if}
      <Links memory={lists} {hrefOf} onmore={showMore} />
    </div>
  </div>
</div>

<style>
  .frame {
    container: detail / inline-size;
  }

  .detail {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: 20px;
    padding: 18px var(--gutter) 48px;
  }

  .properties,
  .rest {
    padding-top: 20px;
    border-top: 1px solid var(--line);
  }

  .rest {
    gap: 22px;
  }

  @container detail (min-width: 860px) {
    .detail {
      grid-template: auto 1fr / minmax(0, 720px) 310px;
      justify-content: center;
      gap: 32px 36px;
      padding: 40px 36px 64px;
      --prose-size: 16px;
    }

    .properties {
      grid-area: 1 / 2 / 3;
      padding: 3px 0 0 24px;
      border-top: 0;
      border-left: 1px solid var(--line);
    }
  }
</style>
