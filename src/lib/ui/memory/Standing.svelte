<!-- What a reader must know before trusting a memory. -->
<script lang="ts">
  import type { MemoryDetail } from '../../features/views/detail';
  import { app } from '../app.svelte';
  import { firstLine } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import Drifted from './Drifted.svelte';

  let { memory, editing }: { memory: MemoryDetail; editing: boolean } = $props();

  const numbers = (ids: number[]): string => ids.map((id) => `#${id}`).join(', ');
  const disputes = $derived([
    ...(memory.contradicted_by ?? []).map((by) => ({ ...by, how: 'Contradicted', tone: 'bad' })),
    ...(memory.possibly_replaced_by ?? []).map((by) => ({
      ...by,
      how: 'Possibly replaced',
      tone: 'warn',
    })),
  ]);
</script>

{#if memory.trashed_at}
  <p class="callout">This memory is in the trash. Agents do not see it.</p>
{:else if memory.sameAs}
  <p class="callout"><Inline text="This proved to be a duplicate of #{memory.sameAs}." /></p>
{:else if memory.superseded_by}
  <p class="callout warn">
    <Inline
      text="This is an earlier version. Agents get {numbers(memory.superseded_by)} instead."
    />
  </p>
{:else if memory.outdated.length > 0 && editing}
  <div class="callout">
    These words are outdated. If you change them, they count as current again.
    {#each memory.outdated as { text }, place (place)}<p class="clamp muted">
        <s>{text}</s>
      </p>{/each}
  </div>
{:else if memory.outdated.length > 0}
  <p class="callout">What is struck through is outdated. Agents get the rest.</p>
{/if}
{#if !memory.trashed_at && !memory.superseded_by}<Drifted {memory} />{/if}
{#if memory.branch}
  <p class="callout">
    This was learnt on the branch {memory.branch}. Until that work reaches the default branch, what
    it replaces still holds on the others.
  </p>
{/if}
{#each memory.replaced_on_branch ?? [] as { id, preview, branch } (id)}
  <p class="callout">
    On the branch {branch}, <a class="link" href="/memory/{id}">#{id}</a> takes its place: {firstLine(
      preview,
    )}
  </p>
{/each}
{#each disputes as { id, preview, how, tone } (id)}
  <p class="callout row {tone}">
    <span class="grow">
      {how} by <a class="link" href="/memory/{id}">#{id}</a>: {firstLine(preview)}
    </span>
    <a class="link" href="/review?memory={memory.id}">Settle</a>
  </p>
{/each}
{#if memory.provisional && app.state.link === 'down'}
  <p class="callout">Its number may change when the hub is back.</p>
{/if}
