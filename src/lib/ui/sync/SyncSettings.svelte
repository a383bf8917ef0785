<script lang="ts">
  import { app } from '../app.svelte';
  import { count } from '../../shared/format';
  import Section from '../settings/Section.svelte';
  import Setting from '../settings/Setting.svelte';
  import { toasts } from '../toasts.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import Dot from '../widgets/Dot.svelte';
  import Problem from '../widgets/Problem.svelte';
  import Time from '../widgets/Time.svelte';
  import Enrol from './Enrol.svelte';
  import Invite from './Invite.svelte';
  import { syncStatus } from './status';

  const { sync, standalone, hub } = $derived(app.state);
  const status = $derived(syncStatus(app.state));
  const usable = $derived(standalone || Boolean(hub));

  let dialog = $state<'setup' | 'join' | 'invite' | 'rotate' | 'off'>();
  let busy = $state(false);
  const close = (): void => (dialog = undefined);

  async function syncNow(): Promise<void> {
    busy = true;
    if (await app.attempt('app_sync', {})) toasts.say('In sync.');
    busy = false;
  }

  async function rotate(): Promise<void> {
    busy = true;
    const isDone = await app.attempt('app_sync', { change: { type: 'rotate' } });
    busy = false;
    dialog = isDone ? 'invite' : undefined;
  }

  async function turnOff(): Promise<void> {
    await app.attempt('app_sync', { change: { type: 'off' } });
    close();
  }
</script>

<Section title="Sync">
  {#if sync}
    <Setting name={sync.kind === 'worker' ? 'Cloudflare Worker' : 'S3 bucket'} about={sync.url}>
      <Dot tone={status.tone} /><span role="status">{status.text}</span>
      {#snippet below()}<Problem message={sync.problem?.message} />{/snippet}
    </Setting>
    <Setting
      name="Last sync"
      about={sync.unsent > 0 ? `${count(sync.unsent, 'change')} still to send.` : undefined}
    >
      {#if sync.lastSync}<Time at={sync.lastSync} />{:else}Not yet{/if}
      <button class="button" disabled={busy} onclick={syncNow}> Sync now </button>
    </Setting>
    <Setting name="Add a device" about="By QR code, link or recovery secret.">
      <button class="button" disabled={!usable} onclick={() => (dialog = 'invite')}>Invite</button>
    </Setting>
    <Setting name="Recovery secret" about="Replace it if somebody else may have it.">
      <button class="button" disabled={!usable} onclick={() => (dialog = 'rotate')}>Replace</button>
    </Setting>
    <Setting name="Connection" about="Give new credentials, or stop syncing this device.">
      <button class="button" disabled={!usable} onclick={() => (dialog = 'setup')}>Change</button>
      <button class="button" disabled={!usable} onclick={() => (dialog = 'off')}>Turn off</button>
    </Setting>
  {:else}
    <Setting
      name={usable ? 'Sync is off' : 'Sync waits for the hub'}
      about="It keeps your devices alike through your own Cloudflare Worker or S3 bucket, which sees only ciphertext."
    >
      <button class="button" disabled={!usable} onclick={() => (dialog = 'join')}>Join</button>
      <button class="button" disabled={!usable} onclick={() => (dialog = 'setup')}>Turn on</button>
    </Setting>
  {/if}
</Section>

{#if dialog === 'setup' || dialog === 'join'}
  <Enrol
    mode={dialog}
    onclose={close}
    ondone={(fresh) => (dialog = fresh ? 'invite' : undefined)}
  />
{:else if dialog === 'invite'}
  <Invite onclose={close} />
{:else if dialog === 'rotate'}
  <Dialog title="Replace the recovery secret?" onclose={close}>
    <p class="muted">
      The cloud’s copy is encrypted anew, and the old secret no longer opens it. Your other devices
      keep their memories, and stop syncing until they join again. Replace the storage’s credentials
      as well.
    </p>
    <div class="row">
      <span class="grow"></span>
      <button class="button" disabled={busy} onclick={close}>Cancel</button>
      <button class="button danger" disabled={busy} onclick={rotate}>
        {busy ? 'Encrypting…' : 'Replace'}
      </button>
    </div>
  </Dialog>
{:else if dialog === 'off'}
  <Dialog title="Turn sync off on this device?" onclose={close}>
    <p class="muted">
      The memories stay here, and the encrypted copy stays in the cloud. This device forgets the
      recovery secret, so to join again you need that, or another device.
    </p>
    <div class="row">
      <span class="grow"></span>
      <button class="button" onclick={close}>Cancel</button>
      <button class="button danger" onclick={turnOff}>Turn off</button>
    </div>
  </Dialog>
{/if}
