<!-- How a memory stands, its kind and its tags. Each leads to the others like it. -->
<script lang="ts">
  import { page } from '$app/state';
  import type { Card } from '../../features/views/cards';
  import { describeDrift } from '../../shared/repository';
  import { hrefWith, params } from '../url';
  import { knownDrift } from './drift';

  let { card }: { card: Card } = $props();

  const SHOWN_TAGS = 2;

  const kind = $derived(card.pinned || card.note === 'fact' ? undefined : card.note);
  // The icon or the kind says what these tags do.
  const tags = $derived(
    card.tags.filter((tag) => (card.work ? !/(^|\/)(todos|issues)$/.test(tag) : tag !== kind)),
  );
  const urgent = $derived(/^(critical|high|major)$/.test(card.work?.rank ?? ''));
  const drift = $derived(knownDrift().get(card.id));
</script>

{#if card.contradicted_by}
  <a class="chip bad" href="/review?memory={card.id}">Contradicted</a>
{:else if card.possibly_replaced_by}
  <a class="chip warn" href="/review?memory={card.id}">Possibly replaced</a>
{:else if card.superseded_by?.[0]}
  <a class="chip warn" href="/memory/{card.superseded_by[0]}">
    Replaced by #{card.superseded_by[0]}
  </a>
{/if}
{#if card.trashed_at && page.url.pathname !== '/trash'}<span class="chip warn">
    In the trash
  </span>{/if}
{#if drift}
  <a
    class="chip warn"
    href={hrefWith({ drift: '*' })}
    title="At the last check: {drift.map(describeDrift).join('; ')}"
  >
    Drifted
  </a>
{/if}
{#if card.work?.closed}
  <span class="chip">{card.work.reason === 'not_planned' ? 'not planned' : 'done'}</span>
{:else if card.work?.rank}
  <span class={['chip', { warn: urgent }]}>{card.work.rank}</span>
{/if}
{#if card.pinned}
  <a class="chip kind" href={hrefWith({ pinned: '*' })}>pinned</a>
{:else if kind}
  <a class="chip kind" href={hrefWith({ kind })}>{kind}</a>
{/if}
{#if card.document}
  <span class="chip"><span class="ellipsis">{card.document}</span></span>
{/if}
{#each tags.slice(0, SHOWN_TAGS) as tag (tag)}
  <a class="chip" href={hrefWith({ tag: [...new Set([...params('tag'), tag])] })}>
    <span class="ellipsis">{tag}</span>
  </a>
{/each}
{#if tags.length > SHOWN_TAGS}
  <span class="number" title={tags.slice(SHOWN_TAGS).join(', ')}>+{tags.length - SHOWN_TAGS}</span>
{/if}

<style>
  .kind,
  .warn,
  .bad {
    flex: none;
  }

  .kind {
    border-color: transparent;
    background: var(--pressed);
  }
</style>
