<!-- What waits for a person in one project. A list with nothing in it is not shown. -->
<script lang="ts">
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import type { Card } from '../../features/views/cards';
  import type { Home, HomeList } from '../../features/views/home';
  import { GLOBAL_PROJECT } from '../../model/projects';
  import { describeFinding, type Finding, type KeptCheck } from '../../shared/check';
  import { percent, words } from '../../shared/format';
  import type { Waiting } from '../../shared/suggestions';
  import { app } from '../app.svelte';
  import { QUESTION_KINDS } from '../review/kinds';
  import { gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import Time from '../widgets/Time.svelte';
  import Item from './Item.svelte';
  import Pending from './Pending.svelte';
  import Section from './Section.svelte';

  interface Props {
    home: Home;
    check: KeptCheck | undefined;
    /** Undefined while the hub has not answered. */
    suggestions: Waiting[] | undefined;
    onmore: (list: HomeList) => void;
    onoutdate: (card: Card) => void;
  }
  let { home, check, suggestions, onmore, onoutdate }: Props = $props();

  const { hub, standalone } = $derived(app.state);
  let most = $state(3);
  const suggested = $derived({
    items: suggestions?.slice(0, most) ?? [],
    total: suggestions?.length ?? 0,
  });
  const findings = $derived(check?.findings ?? []);
  const findingOf = (card: Card): Finding => findings.find(({ id }) => id === card.id) ?? {};
  /** Lines of rule files, and what the hub has not kept. */
  const others = $derived(
    (check?.total ?? 0) - findings.filter(({ id, drift }) => id && drift?.length).length,
  );
  const isCalm = $derived(home.reviews.total + home.drifted.total + suggested.total + others === 0);
</script>

{#snippet quoted(text: string, muted = false)}
  <p class={['clamp', { muted }]} dir="auto"><Inline text={gist(text)} mentions={{}} /></p>
{/snippet}

{#if home.reviews.total > 0}
  <Section title="Open reviews" part={home.reviews} onmore={() => onmore('reviews')}>
    {#snippet aside()}
      <a class="link small" href="/review?project={home.name}">Go through all</a>
    {/snippet}
    {#each home.reviews.items as item (`${item.memory_id} ${item.match_id}`)}
      {const { name, tone } = $derived(
        QUESTION_KINDS[item.kind === 'contradiction' ? item.kind : item.suspected],
      )}
      <Pending
        label={name}
        {tone}
        detail="#{item.memory_id} and #{item.match_id}, {percent(item.confidence)} sure"
        action="Settle"
        href="/review?memory={item.memory_id}"
      >
        {@render quoted(item.preview)}
        {@render quoted(item.match_preview, true)}
      </Pending>
    {/each}
  </Section>
{/if}

{#if check && home.drifted.total > 0}
  <Section title="Drifted notes" part={home.drifted} onmore={() => onmore('drifted')}>
    {#snippet aside()}<span class="muted small">Last check · <Time at={check.at} /></span>{/snippet}
    {#each home.drifted.items as card (card.id)}
      <Item {card}>
        <p class="clamp" dir="auto"><Inline text={gist(card.text)} mentions={card.mentions} /></p>
        <p class="small drift">{describeFinding(findingOf(card)).join('; ')}</p>
        {#snippet actions()}
          {#if card.note}
            <button class="button slim" onclick={() => onoutdate(card)}>
              Outdated…<span class="unseen"> #{card.id}</span>
            </button>
          {/if}
        {/snippet}
      </Item>
    {/each}
  </Section>
{/if}
{#if others > 0}
  <p class="callout">
    The last check has <a class="link" href="/check">
      {others} other finding{others > 1 ? 's' : ''}
    </a>, such as lines of rule files.
  </p>
{/if}

{#if suggested.total > 0}
  <Section title="Suggestions" part={suggested} onmore={() => (most *= 4)}>
    {#each suggested.items as one (`${one.id} ${JSON.stringify(one.place)}`)}
      <Pending
        label={words(one.kind)}
        tone="accent"
        detail={one.source.split(' of ')[0]!}
        action="Decide"
        href="/review?show=suggestions"
      >
        {@render quoted(one.text.replace(/\n+/, ' · '))}
      </Pending>
    {/each}
  </Section>
{/if}

{#if isCalm && suggestions}
  <div class="card row calm">
    <span class="row good"><CircleCheck size={18} /></span>
    <p>
      {hub || standalone ? 'Nothing needs you.' : 'No review is open.'}
      {#if !hub}
        {#if !standalone}<span class="muted">Drift and suggestions wait for the hub.</span>{/if}
      {:else if check}
        <span class="muted">No note had drifted from the code at the last check.</span>
      {:else if home.name !== GLOBAL_PROJECT}
        <span class="muted">
          <code>memora check</code> in the repository looks for notes that its code has left behind.
        </span>
      {/if}
    </p>
  </div>
{/if}

<style>
  .drift {
    color: var(--warn);
  }

  .calm {
    gap: 12px;
    padding: 12px 14px;
    font-size: 13.5px;
  }

  .good {
    color: var(--good);
  }
</style>
