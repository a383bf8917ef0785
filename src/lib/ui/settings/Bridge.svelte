<script lang="ts">
  import { app } from '../app.svelte';
  import { count } from '../../shared/format';
  import { bridgeStatus } from '../status';
  import Dot from '../widgets/Dot.svelte';
  import Connect from './Connect.svelte';
  import Section from './Section.svelte';
  import Setting from './Setting.svelte';

  const { hub, role, unsent } = $derived(app.state);
  const status = $derived(bridgeStatus(app.state));
  const about = $derived.by(() => {
    if (!hub) return 'Agents reach this memory through the hub. `memora open` starts it.';
    const server = hub.engine?.kind === 'headless' ? 'A headless browser' : 'Another browser';
    return `Version ${hub.hub.version} at ${hub.hub.url}. ${role === 'serving' ? 'This browser' : server} answers the agents.`;
  });
</script>

<Section title="Bridge">
  {#if app.state.standalone}
    <Setting
      name="This device has no bridge"
      about="The app came from a web host, so its memories live in this browser alone and no agent reaches them. Sync or an export brings them to a machine that runs `memora`."
    />
  {:else}
    <Setting name="Hub" {about}><Dot tone={status.tone} />{status.text}</Setting>
    <Setting
      name="Journal"
      about="The hub keeps every change on disk, and refills a browser from it."
    >
      {unsent > 0 ? `${count(unsent, 'change')} still to send` : 'Has every change made here'}
    </Setting>
    <Setting name="Connected agents">
      {#each hub?.agents ?? [] as { name, project }, index (index)}
        <span class="chip"><span class="ellipsis">{name} · {project}</span></span>
      {:else}
        <span class="muted">None right now</span>
      {/each}
    </Setting>
    <Setting name="Connect an agent" about="Add Memora once, then start the agent as usual.">
      {#snippet below()}<Connect />{/snippet}
    </Setting>
  {/if}
</Section>
