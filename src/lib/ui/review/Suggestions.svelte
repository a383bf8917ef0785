<!-- The suggestions that wait in the hub. -->
<script lang="ts">
  import Lightbulb from '@lucide/svelte/icons/lightbulb';
  import type { ResultOf } from '../../api';
  import { callThroughHub, commandHub } from '../../runtime/engine/hub-client';
  import { messageOf } from '../../shared/errors';
  import { count } from '../../shared/format';
  import { groupBy } from '../../shared/group';
  import { LIFETIME_MS, type Waiting } from '../../shared/suggestions';
  import { DAY_MS } from '../../shared/time';
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import Empty from '../widgets/Empty.svelte';
  import Problem from '../widgets/Problem.svelte';
  import Suggestion from './Suggestion.svelte';
  import { WaitingSuggestions } from './waiting.svelte';

  const suggestions = new WaitingSuggestions();
  const { all: waiting, problem } = $derived(suggestions);

  async function erase(gone: Waiting[]): Promise<void> {
    for (const same of groupBy(gone, ({ place }) => JSON.stringify(place)).values())
      await commandHub('dismissSuggestions', {
        place: same[0]!.place,
        ids: same.map(({ id }) => id),
      });
  }

  const dismiss = (gone: Waiting[]): Promise<void> =>
    erase(gone).then(
      () => toasts.say(`${count(gone.length, 'suggestion')} erased.`),
      (error: unknown) => toasts.fail(messageOf(error)),
    );

  async function accept(one: Waiting, note: { content: string; tags?: string[] }): Promise<void> {
    const { decisions } = await callThroughHub<ResultOf<'memory_absorb'>>({
      tool: 'memory_absorb',
      args: { facts: [note.content], tags: note.tags, source: one.source },
      project: one.place,
    });
    const { memory_id, match_id, reason } = decisions[0]!;
    if (!memory_id && !match_id) throw new Error(`It was not saved: ${reason}.`);
    toasts.say(memory_id ? `Saved as #${memory_id}.` : `#${match_id} says this already.`);
  }
</script>

{#if app.state.hub?.suggestions === undefined}
  <Empty icon={Lightbulb} title="Suggestions need the hub">
    <p>
      They stay on the computer where the agents run, and are not synced. There,
      <code>memora open</code> shows them.
    </p>
  </Empty>
{:else if problem}
  <div class="column"><Problem message={problem} /></div>
{:else if waiting?.length}
  <div class="column stack">
    <div class="row">
      <p class="muted small grow">
        No agent recalls these until they are notes. Each is erased after {LIFETIME_MS / DAY_MS} days.
      </p>
      <button
        class="button ghost"
        onclick={() => confirm('Erase all of these suggestions?') && dismiss(waiting!)}
      >
        Dismiss all
      </button>
    </div>
    {#each waiting as one (`${one.id} ${JSON.stringify(one.place)}`)}
      <Suggestion
        suggestion={one}
        accept={(note) => accept(one, note)}
        dismiss={() => dismiss([one])}
      />
    {/each}
  </div>
{:else if waiting}
  <Empty icon={Lightbulb} title="No suggestions">
    <p>
      When you correct an agent or revert a commit, it shows up here. <code>memora learn</code> finds
      more in a repository’s history.
    </p>
  </Empty>
{/if}
