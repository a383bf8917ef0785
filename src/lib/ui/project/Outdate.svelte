<!-- Retires a whole note: for a person's words on what holds now, or else to the trash. -->
<script lang="ts">
  import type { BulkResult } from '../../features/bulk/act';
  import type { Card } from '../../features/views/cards';
  import { refTo } from '../../shared/calls';
  import { app } from '../app.svelte';
  import { actOn } from '../bulk/act';
  import DeleteChoice from '../bulk/DeleteChoice.svelte';
  import Editor from '../memory/Editor.svelte';
  import { gist } from '../text/inline';
  import Inline from '../text/Inline.svelte';
  import { toasts } from '../toasts.svelte';
  import Dialog from '../widgets/Dialog.svelte';

  let { card, onclose }: { card: Card; onclose: () => void } = $props();

  let asks = $state.raw<BulkResult['asks']>();

  async function save({
    content = '',
    tags,
  }: {
    content?: string;
    tags?: string[];
  }): Promise<void> {
    const args = { memory_id: refTo(card), content, tags };
    const successor = await app.engine.call('app_replace', args);
    const secret = successor.warnings ? ' A secret was redacted.' : '';
    toasts.say(`#${successor.id} replaces #${card.id}.${secret}`, () =>
      app.attempt('memory_delete', { memory_id: refTo(successor), reason: 'undone' }),
    );
    onclose();
  }

  async function discard(): Promise<void> {
    const result = await actOn([card.uid], { kind: 'delete' });
    asks = result?.asks;
    if (result && !asks) onclose();
  }
</script>

<Dialog title="What holds instead of #{card.id}?" {onclose} sticky>
  <p class="callout muted" dir="auto"><Inline text={gist(card.text)} mentions={{}} /></p>
  <Editor {save} oncancel={onclose} />
  <p class="muted small">
    Agents get your words in its place. If only a sentence is outdated, mark that on
    <a class="link" href="/memory/{card.id}">its page</a>. If nothing replaces it,
    <button class="link" onclick={discard}>move it to the trash</button>.
  </p>
</Dialog>
{#if asks}
  <DeleteChoice uids={[card.uid]} {asks} ondeleted={onclose} onclose={() => (asks = undefined)} />
{/if}
