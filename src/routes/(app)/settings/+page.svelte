<script lang="ts">
  import ChatSettings from '$lib/ui/chat/ChatSettings.svelte';
  import { preferences } from '$lib/ui/preferences.svelte';
  import Bridge from '$lib/ui/settings/Bridge.svelte';
  import Models from '$lib/ui/settings/Models.svelte';
  import Section from '$lib/ui/settings/Section.svelte';
  import Setting from '$lib/ui/settings/Setting.svelte';
  import Speed from '$lib/ui/settings/Speed.svelte';
  import Storage from '$lib/ui/settings/Storage.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import SyncSettings from '$lib/ui/sync/SyncSettings.svelte';
  import Choice from '$lib/ui/widgets/Choice.svelte';
</script>

<View title="Settings">
  <div class="column">
    <Bridge />
    <SyncSettings />
    <Models />
    <ChatSettings />
    <Speed />
    <Storage />
    <Section title="Appearance">
      <Setting name="Theme">
        <Choice
          label="Theme"
          options={{ system: 'System', light: 'Light', dark: 'Dark' }}
          value={preferences.values.theme}
          onchange={(theme) => preferences.change({ theme })}
        />
      </Setting>
      <Setting name="Lists">
        <Choice
          label="Lists"
          options={{ comfortable: 'Comfortable', compact: 'Compact' }}
          value={preferences.values.density}
          onchange={(density) => preferences.change({ density })}
        />
      </Setting>
    </Section>
  </div>
</View>
