<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import X from '@lucide/svelte/icons/x';
  import type { Card } from '../../features/views/cards';
  import type { MemoryDetail } from '../../features/views/detail';
  import { linkBetween } from '../../features/views/relink';
  import { EDGE_TYPES, type EdgeType } from '../../model/edges';
  import { refTo } from '../../shared/calls';
  import { app } from '../app.svelte';
  import { words } from '../../shared/format';
  import { firstLine } from '../text/inline';
  import { toasts } from '../toasts.svelte';
  import KindIcon from './KindIcon.svelte';

  interface Props {
    memory: MemoryDetail;
    hrefOf: (id: number) => string;
    onmore: () => void;
  }
  let { memory, hrefOf, onmore }: Props = $props();

  let adding = $state(false);
  let type = $state<EdgeType>('related_to');
  let target = $state('');

  // The history shows the chain.
  const links = $derived(memory.links.filter((link) => !link.type.startsWith('supersede')));

  async function add(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const to_id = Number(target.replace('#', ''));
    if (!(await app.attempt('memory_link', { from_id: refTo(memory), to_id, edge_type: type })))
      return;
    [adding, target] = [false, ''];
  }

  async function remove(linked: Card, seenAs: string): Promise<void> {
    const again = linkBetween(memory, linked, seenAs);
    if (await app.attempt('memory_unlink', { from_id: refTo(memory), to_id: refTo(linked) }))
      toasts.say(
        `The link to #${linked.id} is removed.`,
        again && (() => app.attempt('memory_link', again)),
      );
  }
</script>

{#snippet other(card: Card)}
  <a class="row grow" href={hrefOf(card.id)}>
    <KindIcon kind={card.kind} hollow={card.work?.closed} />
    <span class="number">#{card.id}</span>
    <span class={['ellipsis', { muted: card.superseded_by }]}>{firstLine(card.text)}</span>
  </a>
{/snippet}

<section aria-label="Links">
  <div class="row">
    <h2 class="heading grow">Links</h2>
    {#if !memory.trashed_at}
      <button class="button ghost slim" aria-expanded={adding} onclick={() => (adding = !adding)}>
        <Plus size={13} /> Add link
      </button>
    {/if}
  </div>
  {#if adding}
    <form class="row" onsubmit={add}>
      <select class="field" aria-label="Link type" bind:value={type}>
        {#each EDGE_TYPES as name (name)}<option value={name}>{words(name)}</option>{/each}
      </select>
      <input
        class="field grow"
        aria-label="Memory number"
        placeholder="#42"
        pattern="\s*#?\d+\s*"
        title="A memory’s number, such as #42"
        required
        bind:value={target}
        {@attach (field) => field.focus()}
      />
      <button class="button">Link</button>
    </form>
  {/if}
  <ul>
    {#each links as { type, card } (card.uid)}
      <li class="row">
        <span class={['chip', { bad: type === 'contradicts' }]}>{words(type)}</span>
        {@render other(card)}
        <button
          class="button ghost slim"
          aria-label="Unlink #{card.id}"
          onclick={() => remove(card, type)}
        >
          <X size={13} />
        </button>
      </li>
    {:else}
      <li class="row muted">None yet.</li>
    {/each}
    {#if memory.moreLinks > 0}
      <li class="row muted">
        And {memory.moreLinks} more.
        <button class="button ghost slim" onclick={onmore}>Show more links</button>
      </li>
    {/if}
  </ul>
</section>

{#if memory.similar.length > 0}
  <section aria-label="Similar">
    <h2 class="heading">Similar in meaning</h2>
    <ul>
      {#each memory.similar as card (card.id)}<li class="row">{@render other(card)}</li>{/each}
    </ul>
  </section>
{/if}

<style>
  ul,
  form {
    margin-top: 6px;
  }

  li {
    height: 32px;
    margin: 0 -8px;
    padding: 0 8px;
    border-radius: var(--radius);
    font-size: 13px;
  }

  li:has(a):hover {
    background: var(--hover);
  }

  .chip {
    flex: none;
  }
</style>
