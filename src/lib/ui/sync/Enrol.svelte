<!-- Sets sync up, or joins it with a code or a typed recovery secret. -->
<script lang="ts">
  import type { SyncChange, Target } from '../../shared/sync';
  import { app } from '../app.svelte';
  import Inline from '../text/Inline.svelte';
  import Choice from '../widgets/Choice.svelte';
  import Dialog from '../widgets/Dialog.svelte';
  import Problem from '../widgets/Problem.svelte';
  import { Attempt } from './change.svelte';
  import Field from './Field.svelte';

  interface Props {
    mode: 'setup' | 'join';
    onclose: () => void;
    /** `fresh` when a new recovery secret was made, which must now be shown. */
    ondone: (fresh: boolean) => void;
  }
  let { mode, onclose, ondone }: Props = $props();

  const { sync, standalone } = app.state;
  const attempt = new Attempt();
  let key = $state('');
  let kind = $state<Target['kind']>(sync?.kind ?? 'worker');
  let urls = $state({
    worker: standalone ? location.origin : '',
    s3: '',
    ...(sync && { [sync.kind]: sync.url }),
  });
  let token = $state('');
  let bucket = $state({ region: '', accessKeyId: '', secretAccessKey: '' });

  /** A code names the endpoint itself. A recovery secret is far shorter. */
  const isCode = $derived(key.includes('memora1_') || key.length > 60);
  const asksEndpoint = $derived(mode === 'setup' || (key.trim() !== '' && !isCode));

  async function submit(event: SubmitEvent): Promise<void> {
    event.preventDefault();
    const url = urls[kind];
    const target: Target = kind === 'worker' ? { kind, url, token } : { kind, url, ...bucket };
    let change: SyncChange = { type: 'setup', target };
    if (mode === 'join')
      change = isCode ? { type: 'join', code: key } : { type: 'recover', target, secret: key };
    if (await attempt.run(change)) ondone(mode === 'setup' && !sync);
  }
</script>

<Dialog title={mode === 'join' ? 'Join your other devices' : 'Set up sync'} {onclose} sticky>
  <form class="stack" onsubmit={submit}>
    {#if mode === 'join'}
      <p class="muted">The memories on this device and those in the cloud are merged.</p>
      <Field label="Join code, link or recovery secret" bind:value={key} />
    {/if}
    {#if asksEndpoint}
      <div>
        <Choice
          label="Storage"
          options={{ worker: 'Cloudflare Worker', s3: 'S3 bucket' }}
          value={kind}
          onchange={(chosen) => (kind = chosen)}
        />
      </div>
      {#if kind === 'worker'}
        <Field
          label="Worker address"
          hint="https://memora-sync.you.workers.dev"
          bind:value={urls.worker}
        />
        <Field
          label={mode === 'join' ? 'Token, only if it was changed' : 'Token'}
          secret
          optional={mode === 'join'}
          bind:value={token}
        />
        {#if mode === 'setup'}
          <p class="muted small">
            <Inline text="No Worker yet? `memora sync deploy` makes one and sets sync up." />
          </p>
        {/if}
      {:else}
        <Field
          label="Bucket address"
          hint="https://bucket.s3.us-east-1.amazonaws.com"
          bind:value={urls.s3}
        />
        <Field
          label="Region"
          hint="That of the address, or us-east-1"
          optional
          bind:value={bucket.region}
        />
        <Field label="Access key id" bind:value={bucket.accessKeyId} />
        <Field label="Secret access key" secret bind:value={bucket.secretAccessKey} />
        {#if standalone}
          <p class="muted small">The bucket needs a CORS rule that admits {location.origin}.</p>
        {/if}
      {/if}
    {/if}
    <Problem message={attempt.problem} />
    <div class="row">
      <span class="grow"></span>
      <button type="button" class="button" onclick={onclose}>Cancel</button>
      <button class="button primary" disabled={attempt.busy}>
        {attempt.busy ? 'Connecting…' : 'Connect'}
      </button>
    </div>
  </form>
</Dialog>
