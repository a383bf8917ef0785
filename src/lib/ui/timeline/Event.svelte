<script lang="ts">
  import type { TimelineEvent } from '../../features/views/timeline';
  import type { Undo } from '../../features/views/timeline-details';
  import { app } from '../app.svelte';
  import { author, count, dateTime, percent } from '../../shared/format';
  import { undoAll } from '../bulk/act';
  import { undoDecisions } from '../review/verdicts';
  import Diff from '../text/Diff.svelte';
  import { firstLine, gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import { once } from '../once';
  import { toasts } from '../toasts.svelte';
  import { ACTION_STYLES } from './actions';

  let { event }: { event: TimelineEvent } = $props();

  const JUDGES: Record<string, string> = {
    exact: 'same text',
    none: 'not judged',
    caller: '',
    search: '',
  };
  const { name, tone, towards } = $derived(ACTION_STYLES[event.action]);
  const { memory, judge, confidence = 0 } = $derived(event);
  const notes = $derived(
    [
      event.others > 0 && `and ${count(event.others, 'other')}`,
      event.reason,
      judge && (JUDGES[judge] ?? `${percent(confidence)} sure`),
      author(event.agent),
      memory?.project,
    ].filter(Boolean),
  );

  async function undo({ tool, args }: Undo): Promise<void> {
    if (tool === 'app_undo_decisions') await undoDecisions(args.decisions);
    else if (tool === 'app_bulk_undo') await undoAll(args.write);
    else if (await app.attempt(tool, args)) toasts.say('Undone.');
  }

  /** The view may be seconds behind an agent's change. */
  const undoIfItStands = once(async () => {
    const now = await app.attempt('app_timeline', { id: event.id });
    const offered = now?.events[0]?.undo;
    if (offered) await undo(offered);
    else if (now) toasts.fail('Its memory has changed since, so this can no longer be undone.');
  });
</script>

<li>
  <time class="number" title={dateTime(event.at)}>
    {new Date(event.at).toLocaleTimeString(undefined, { timeStyle: 'short' })}
  </time>
  <span><span class={['chip', tone]}>{name}</span></span>
  <div class={['what', { muted: event.undone }]}>
    <div class="clamp">
      {#if memory}<a class="number" href="/memory/{memory.id}" data-row>#{memory.id}</a>{/if}
      {#if event.action === 'purged'}
        <span class="muted">A memory was erased, with all that the log said of it.</span>
      {:else if event.before !== undefined}
        <Diff before={event.before} after={event.text} mentions={memory?.mentions} />
      {:else}
        <Inline text={gist(event.text)} mentions={memory?.mentions ?? {}} />
      {/if}
    </div>
    {#each event.targets as { card: target, link } (target.id)}
      <p class="muted small ellipsis">
        {link?.replaceAll('_', ' ') ?? towards ?? 'with'}
        <a class="link" href="/memory/{target.id}">#{target.id}</a>
        {firstLine(target.text)}
      </p>
    {/each}
    {#if event.moreTargets}<p class="muted small">and {event.moreTargets} more</p>{/if}
    {#each event.outdated ?? [] as text, place (place)}
      <p class="muted small ellipsis">outdates <del>{firstLine(text)}</del></p>
    {/each}
    <p class="muted notes">{notes.join(' · ')}</p>
  </div>
  <span class="end">
    {#if event.undone}
      <span class="number">Undone</span>
    {:else if event.undo}
      <button class="button ghost slim" onclick={undoIfItStands}>Undo</button>
    {/if}
  </span>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: 62px 104px minmax(0, 1fr) 56px;
    gap: 4px 10px;
    padding: 11px var(--gutter);
    border-bottom: 1px solid var(--line);
    line-height: 22px;
  }

  li:hover,
  li:focus-within {
    background: var(--hover);
  }

  .chip {
    vertical-align: top;
  }

  .clamp {
    --lines: 3;
  }

  .clamp :global(p) {
    display: inline;
    white-space: normal;
  }

  [data-row] {
    margin-right: 3px;
    scroll-margin: 60px;
  }

  .notes {
    font-size: 12px;
    overflow-wrap: anywhere;
  }

  .end {
    text-align: right;
  }

  @container view (max-width: 640px) {
    li {
      grid-template-columns: auto 1fr auto;
    }

    .what {
      grid-area: 2 / 1 / 3 / 4;
    }
  }
</style>
