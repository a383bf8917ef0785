<!-- The notes that have warned an agent lately, for a person to say which should not have. -->
<script lang="ts">
  import type { Card } from '../../features/views/cards';
  import type { Home, Warning } from '../../features/views/home';
  import { refTo } from '../../shared/calls';
  import { count } from '../../shared/format';
  import { app } from '../app.svelte';
  import { toasts } from '../toasts.svelte';
  import Time from '../widgets/Time.svelte';
  import Item from './Item.svelte';
  import Section from './Section.svelte';

  interface Props {
    warned: Home['warned'];
    onmore: () => void;
    onoutdate: (card: Card) => void;
  }
  let { warned, onmore, onoutdate }: Props = $props();

  const MOMENTS: Record<Warning['moments'][number], string> = {
    prompt: 'a prompt',
    plan: 'a plan',
    edit: 'an edit',
    file: 'a file',
    failure: 'a failed command',
  };
  const listed = new Intl.ListFormat('en');

  async function markUnhelpful(warning: Warning): Promise<void> {
    const memory_id = refTo(warning);
    const rated = await app.attempt('warnings_rate', { memory_id, helpful: false });
    if (!rated) return;
    toasts.say(
      `#${rated.id} ${rated.muted ? 'gives no more warnings' : 'now needs a stronger match to warn'}.`,
      () => app.attempt('warnings_rate', { memory_id, helpful: true, keep: rated.unhelpful - 1 }),
    );
  }

  async function clearMarks(warning: Warning): Promise<void> {
    const [memory_id, marks] = [refTo(warning), warning.unhelpful];
    if (await app.attempt('warnings_rate', { memory_id, helpful: true }))
      toasts.say(`#${warning.id} warns as it did at first.`, async () => {
        for (let left = marks; left > 0; left--)
          await app.attempt('warnings_rate', { memory_id, helpful: false });
      });
  }
</script>

<Section
  title="Warnings of the last 30 days"
  part={warned}
  none="None. An agent is warned when it is about to repeat a rejected approach or break a rule."
  {onmore}
>
  {#each warned.items as warning (warning.uid)}
    <Item card={warning}>
      {#snippet marks()}
        <span class="muted small">
          {warning.times > 1 ? `${count(warning.times, 'time')}, at` : 'At'}
          {listed.format(warning.moments.map((moment) => MOMENTS[moment]))} ·
          <Time at={warning.lastAt} />
        </span>
        {#if warning.unhelpful > 0}
          <span class="chip warn">{warning.muted ? 'Silenced' : 'Quieter'}</span>
        {/if}
      {/snippet}
      {#snippet actions()}
        {const name = $derived(` #${warning.id}`)}
        {#if warning.unhelpful > 0}
          <button class="button ghost slim" onclick={() => clearMarks(warning)}>
            Reset<span class="unseen">{name}</span>
          </button>
        {/if}
        {#if !warning.muted}
          <button class="button slim" onclick={() => markUnhelpful(warning)}>
            Unhelpful<span class="unseen">{name}</span>
          </button>
        {/if}
        {#if warning.note}
          <button class="button slim" onclick={() => onoutdate(warning)}>
            Outdated…<span class="unseen">{name}</span>
          </button>
        {/if}
      {/snippet}
    </Item>
  {/each}
</Section>
