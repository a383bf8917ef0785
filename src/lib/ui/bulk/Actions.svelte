<!-- What can be done with the selected memories of a list. -->
<script lang="ts">
  import { onMount } from 'svelte';
  import type { BulkAction, BulkResult } from '../../features/bulk/act';
  import type { Card } from '../../features/views/cards';
  import { handleKeys } from '../keys';
  import type { ListArguments } from '../list/feed.svelte';
  import { once } from '../once';
  import type { Selection } from '../selection/selection.svelte';
  import { actOn } from './act';

  interface Props {
    selection: Selection;
    args: ListArguments;
    /** Those that are loaded. */
    cards: Card[];
  }
  let { selection, args, cards }: Props = $props();

  interface Offer {
    name: string;
    keys?: string[];
    run: () => unknown;
  }
  type Question = 'tag' | 'untag' | 'move' | 'purge' | NonNullable<BulkResult['asks']>;

  /** A dialog keeps the memories that it was opened for. */
  let asking = $state.raw<{ question: Question; uids: string[] }>();
  let busy = $state(false);

  const loadDialogs = () => import('./dialogs');
  onMount(loadDialogs);

  const ask = (question: Question) => () => (asking = { question, uids: selection.keys });
  const clear = (): void => selection.clear();
  const act = once(async (action: BulkAction, uids: string[] = selection.keys) => {
    busy = true;
    const result = await actOn(uids, action);
    busy = false;
    if (result?.asks) asking = { question: result.asks, uids };
    else if (result) clear();
  });
  const does = (action: BulkAction) => () => act(action);

  const offers = $derived.by((): (Offer | false)[] => {
    if (args.state === 'trash') {
      return [
        { name: 'Restore', keys: ['r'], run: does({ kind: 'restore' }) },
        { name: 'Purge', keys: ['Delete', 'Backspace'], run: ask('purge') },
      ];
    }
    const seen = cards.filter(({ uid }) => selection.has(uid));
    const unseen = seen.length < selection.size;
    /** Of the rows that are not loaded, only the list's filter tells. */
    const some = (
      kinds: Card['kind'][],
      test: (card: Card) => unknown,
      elsewhere = true,
    ): boolean =>
      seen.some((card) => kinds.includes(card.kind) && test(card)) ||
      (unseen &&
        elsewhere &&
        (!args.kinds?.length || kinds.some((kind) => args.kinds!.includes(kind))));
    const tagged: Card['kind'][] = ['note', 'todo', 'issue'];
    const unpinned = some(['note'], ({ pinned }) => !pinned, !args.pinned);
    const open = some(['todo', 'issue'], ({ work }) => !work?.closed, args.state === 'open');
    const closing = (name: string, status: 'complete' | 'not_planned', keys?: string[]) =>
      open && { name, keys, run: does({ kind: 'status', status }) };
    return [
      closing('Mark done', 'complete', ['d']),
      closing('Not planned', 'not_planned'),
      some(['todo', 'issue'], ({ work }) => work?.closed, args.state === 'closed') && {
        name: 'Reopen',
        keys: open ? [] : ['d'],
        run: does({ kind: 'status', status: 'open' }),
      },
      some(tagged, () => true) && { name: 'Tag', keys: ['t'], run: ask('tag') },
      some(tagged, ({ tags }) => tags.length) && { name: 'Untag', keys: ['u'], run: ask('untag') },
      { name: 'Move', keys: ['m'], run: ask('move') },
      unpinned && { name: 'Pin', keys: ['p'], run: does({ kind: 'pin' }) },
      some(['note'], ({ pinned }) => pinned) && {
        name: 'Unpin',
        keys: unpinned ? [] : ['p'],
        run: does({ kind: 'unpin' }),
      },
      { name: 'Delete', keys: ['Delete', 'Backspace'], run: does({ kind: 'delete' }) },
    ];
  });
  const offered = $derived(offers.filter((offer) => offer !== false));

  function onkeydown(event: KeyboardEvent): void {
    const bindings = offered.flatMap(({ keys = [], run }) =>
      keys.map((key) => [key, run] as const),
    );
    if (!asking && !busy) handleKeys(event, Object.fromEntries(bindings));
  }
</script>

<svelte:document {onkeydown} />

{#each offered as { name, keys, run } (name)}
  {const key = $derived(keys?.[0])}
  <button
    class="button"
    title={key && `${name} (${key.length > 1 ? key : key.toUpperCase()})`}
    aria-keyshortcuts={key}
    disabled={busy}
    onclick={run}
  >
    {name}
  </button>
{/each}

{#if asking}
  {const { question, uids } = $derived(asking)}
  {const onclose = () => (asking = undefined)}
  {#await loadDialogs() then { DeleteChoice, ProjectPicker, PurgeMany, TagPicker }}
    {#if question === 'tag' || question === 'untag'}
      <TagPicker
        among={question === 'untag' ? uids : undefined}
        onpick={(tags) => act({ kind: question, tags }, uids)}
        {onclose}
      />
    {:else if question === 'move'}
      <ProjectPicker onpick={(to) => act({ kind: 'move', to }, uids)} {onclose} />
    {:else if question === 'purge'}
      <PurgeMany {uids} onpurged={clear} {onclose} />
    {:else}
      <DeleteChoice {uids} asks={question} ondeleted={clear} {onclose} />
    {/if}
  {/await}
{/if}
