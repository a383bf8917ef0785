<script lang="ts">
  import { app } from '$lib/ui/app.svelte';
  import { setStatus } from '$lib/ui/memory/actions';
  import KindIcon from '$lib/ui/memory/KindIcon.svelte';
  import { listFromUrl } from '$lib/ui/list/filter';
  import Toolbar from '$lib/ui/list/Toolbar.svelte';
  import List from '$lib/ui/memory/List.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { param, setParams } from '$lib/ui/url';
  import Choice from '$lib/ui/widgets/Choice.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import ListTodo from '@lucide/svelte/icons/list-todo';
  import Plus from '@lucide/svelte/icons/plus';

  const filter = $derived(listFromUrl());
  const status = $derived(param('status') === 'closed' ? 'closed' : 'open');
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
    <Toolbar search="Search" kinds={['todo', 'issue']} />
  {/snippet}
  <List
    args={{
      ...filter,
      kinds: filter.kinds.length > 0 ? filter.kinds : ['todo', 'issue'],
      state: status,
    }}
  >
    {#snippet lead(card)}
      <!-- The second half of a double click would close the next one too. -->
      <input
        type="checkbox"
        aria-label="#{card.id} is closed"
        title={card.work?.closed ? 'Reopen' : 'Mark as done'}
        checked={card.work?.closed}
        onclick={(event) => event.detail > 1 && event.preventDefault()}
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
  /* Round, to tell it from the box that selects the row. */
  input {
    position: relative;
    width: 17px;
    height: 17px;
    margin: 0 2px 0 4px;
    border: 1.5px solid color-mix(in srgb, var(--muted) 70%, transparent);
    border-radius: 50%;
    appearance: none;
    cursor: pointer;
  }

  input:hover {
    border-color: var(--good);
  }

  input:checked {
    border-color: var(--good);
    background: url("data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16' fill='none' stroke='%231fa35c' stroke-width='2' stroke-linecap='round'%3E%3Cpath d='m4.5 8.3 2.4 2.4 4.6-5.2'/%3E%3C/svg%3E")
      var(--good-soft);
  }

  @media (pointer: coarse) {
    input {
      width: 22px;
      height: 22px;
      margin-left: 8px;
    }
  }
</style>
