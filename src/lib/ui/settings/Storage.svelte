<script lang="ts">
  import { device } from '../device.svelte';
  import { bytes } from '../../shared/format';
  import { updates } from '../updates.svelte';
  import Dot from '../widgets/Dot.svelte';
  import Section from './Section.svelte';
  import Setting from './Setting.svelte';

  void device.measure();
  const { usage, quota } = $derived(device.estimate ?? {});
</script>

<Section title="Storage">
  <Setting
    name="Persistence"
    about={device.persistent
      ? 'The browser keeps this site’s data until you clear it.'
      : 'The browser may clear this site’s data when the disk runs low. Installing the app usually prevents that.'}
  >
    <Dot tone={device.persistent ? 'good' : 'quiet'} />
    {device.persistent ? 'Persistent' : 'Not persistent'}
    {#if !device.persistent}
      <button class="button" onclick={() => device.persist()}>Ask again</button>
    {/if}
  </Setting>
  <Setting name="Space used" about="The database, the models and the app’s files.">
    {usage === undefined || quota === undefined ? 'Unknown' : `${bytes(usage)} of ${bytes(quota)}`}
  </Setting>
  <Setting
    name="Offline use"
    about="The app opens, searches and edits without the hub or a network."
  >
    <Dot tone={updates.offline ? 'good' : 'quiet'} />{updates.offline ? 'Ready' : 'Not cached'}
    {#if device.installPrompt}
      <button class="button" onclick={() => device.install()}>Install</button>
    {/if}
  </Setting>
</Section>
