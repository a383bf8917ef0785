<!-- The chosen memory as it was. The past cannot be edited, so nothing here acts. -->
<script lang="ts">
  import { dateTime, words } from '../../shared/format';
  import { Live } from '../live.svelte';
  import KindIcon from '../memory/KindIcon.svelte';
  import { firstLine } from '../text/inline';
  import Markdown from '../text/Markdown.svelte';
  import { hrefWith } from '../url';
  import Problem from '../widgets/Problem.svelte';

  let { id, at }: { id: number; at: string } = $props();

  const live = new Live('app_memory_then', () => ({ memory_id: id, as_of: at }));
</script>

<div class="stack past">
  <Problem message={live.failure?.message} />
  {#if live.value}
    {const { memory, time } = $derived(live.value)}
    <p class="callout accent">
      {#if memory}
        As it was on {dateTime(time)}.{memory.hasChanged ? ' It has changed since.' : ''}
      {:else}
        It was written after {dateTime(time)}.
      {/if}
      <a class="link" href={hrefWith({ at: undefined })}>Show today</a>
    </p>
    {#if memory}
      {#if memory.trashed_at}
        <p class="callout">It was in the trash.</p>
      {:else if memory.superseded_by}
        <p class="callout warn">It was an earlier version by then.</p>
      {/if}
      <Markdown text={memory.text} mentions={memory.mentions} outdated={memory.outdated} />
      <div class="row wrap">
        {#if memory.work}<span class="chip">{memory.work.closed ? 'closed' : 'open'}</span>{/if}
        {#if memory.pinned}<span class="chip">pinned</span>{/if}
        {#each memory.tags as tag (tag)}
          <span class="chip"><span class="ellipsis">{tag}</span></span>
        {/each}
        <span class="number">{memory.project} · written {dateTime(memory.createdAt)}</span>
      </div>
      {#if memory.links.length > 0}
        <h3 class="heading">Links</h3>
        <ul>
          {#each memory.links as { type, card } (`${type} ${card.id}`)}
            <li>
              <a class="row" href={hrefWith({ node: card.id })}>
                <span class={['chip', { bad: type === 'contradicts' }]}>{words(type)}</span>
                <KindIcon kind={card.kind} hollow={card.work?.closed} />
                <span class="number">#{card.id}</span>
                <span class="ellipsis">{firstLine(card.text)}</span>
              </a>
            </li>
          {/each}
        </ul>
        {#if memory.moreLinks > 0}<p class="muted small">And {memory.moreLinks} more.</p>{/if}
      {/if}
    {/if}
  {/if}
</div>

<style>
  .past {
    padding: 12px var(--gutter) 48px;
  }

  li a {
    height: 32px;
    margin: 0 -8px;
    padding: 0 8px;
    border-radius: var(--radius);
    font-size: 13px;
  }

  li a:hover {
    background: var(--hover);
  }

  li .chip {
    flex: none;
  }
</style>
