<!-- Where an invitation leads. It asks first, since joining uploads this device's memories. -->
<script lang="ts">
  import { goto } from '$app/navigation';
  import { page } from '$app/state';
  import { messageOf } from '$lib/shared/errors';
  import { parseCode } from '$lib/protocol/sync/join-code';
  import { app } from '$lib/ui/app.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { Attempt } from '$lib/ui/sync/change.svelte';
  import { toasts } from '$lib/ui/toasts.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Problem from '$lib/ui/widgets/Problem.svelte';
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';

  const attempt = new Attempt();
  const code = $derived(page.url.hash.slice(1));
  const { url, problem } = $derived.by((): { url?: string; problem?: string } => {
    try {
      return { url: parseCode(code).target.url };
    } catch (error) {
      return { problem: messageOf(error) };
    }
  });

  /** The address holds the secret, so it does not stay in the tab's history. */
  const leave = (): Promise<void> => goto('/', { replaceState: true });

  async function join(): Promise<void> {
    if (!(await attempt.run({ type: 'join', code }))) return;
    toasts.say('Joined. Your memories are on their way.');
    await leave();
  }
</script>

<View title="Join">
  <Empty icon={RefreshCw} title="Sync this device?">
    {#if url}
      <p>
        The memories here will be merged with those at <strong>{url}</strong>. Go on only if this
        link came from a device of your own.
      </p>
      {#if app.state.sync && app.state.sync.url !== url}
        <p>This device then stops syncing with {app.state.sync.url}.</p>
      {/if}
    {/if}
    <Problem message={problem ?? attempt.problem} />
    <div class="row">
      <button class="button" onclick={leave}>Cancel</button>
      <button class="button primary" disabled={!url || attempt.busy} onclick={join}>Join</button>
    </div>
  </Empty>
</View>

<style>
  p {
    overflow-wrap: anywhere;
  }

  .row {
    justify-content: center;
  }
</style>
