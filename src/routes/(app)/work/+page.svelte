<script lang="ts">
  import { app } from '$lib/ui/app.svelte';
  import { setStatus } from '$lib/ui/memory/actions';
  import KindIcon from '$lib/ui/memory/KindIcon.svelte';
  import List from '$lib/ui/memory/List.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { param, scopeFromUrl, setParams } from '$lib/ui/url';
  import Choice from '$lib/ui/widgets/Choice.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Filters from '$lib/ui/widgets/Filters.svelte';
  import SearchBox from '$lib/ui/widgets/SearchBox.svelte';
  import ListTodo from '@lucide/svelte/icons/list-todo';
  import Plus from '@lucide/svelte/icons/plus';

  const scope = $derived(scopeFromUrl());
  const status = $derived(param('status') === 'closed' ? 'closed' : 'open');
  const query = $derived(param('q')?.trim() || undefined);
</script>

<View title="TODOs and issues">
  {#snippet actions()}
    <button class="button" onclick={() => (app.composing = 'issue')}>
      <Plus size={15} />Issue
    </button>
    <button class="button primary" onclick={() => (app.composing = 'todo')}>
      <Plus size={15} />TODO
    </button>
  {/snippet}
  {#snippet toolbar()}
    <Choice
      label="Status"
      options={{ open: 'Open', closed: 'Closed' }}
      value={status}
      onchange={(chosen) => setParams({ status: chosen }, true)}
    />
    <SearchBox label="Search" />
    <Filters kinds={['todo', 'issue']} />
  {/snippet}
  <List
    args={{
      ...scope,
      kinds: scope.kinds.length > 0 ? scope.kinds : ['todo', 'issue'],
      state: status,
      query,
    }}
  >
    {#snippet lead(card)}
      <input
        type="checkbox"
        aria-label="#{card.id} is closed"
        checked={card.work?.closed}
        onchange={() => setStatus(card, card.work?.closed ? 'open' : 'complete')}
      />
      <KindIcon kind={card.kind} hollow={card.work?.closed} />
    {/snippet}
    {#snippet empty()}
      <Empty icon={ListTodo} title="Nothing is {status} here">
        Agents record TODOs and issues as they work, and are reminded of the open ones.
      </Empty>
    {/snippet}
  </List>
</View>

<style>
  input {
    width: 15px;
    height: 15px;
    margin: 0 2px 0 0;
    cursor: pointer;
  }

  input:not(:checked) {
    border: 1.5px solid color-mix(in srgb, var(--muted) 70%, transparent);
    border-radius: 4px;
    appearance: none;
  }
</style>
