<script lang="ts">
  import { messageOf } from '$lib/shared/errors';
  import { exportPieces } from '$lib/protocol/transfer';
  import SampleSetting from '$lib/ui/sample/SampleSetting.svelte';
  import Section from '$lib/ui/settings/Section.svelte';
  import Setting from '$lib/ui/settings/Setting.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import { toasts } from '$lib/ui/toasts.svelte';
  import Import from '$lib/ui/transfer/Import.svelte';
  import { call } from '$lib/ui/transfer/importer.svelte';

  /** Time enough for the browser to have started the download. */
  const URL_LIFE_MS = 60_000;
  let exporting = $state(false);

  async function download(): Promise<void> {
    exporting = true;
    try {
      const parts: string[] = [];
      for await (const { text } of exportPieces(call, 'json')) parts.push(text);
      const href = URL.createObjectURL(new Blob(parts, { type: 'application/json' }));
      const name = `memora-${new Date().toISOString().slice(0, 10)}.json`;
      Object.assign(document.createElement('a'), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), URL_LIFE_MS);
    } catch (error) {
      toasts.fail(messageOf(error));
    }
    exporting = false;
  }
</script>

<View title="Import and export">
  <div class="column">
    <Section title="Import"><Import /></Section>
    <Section title="Export">
      <Setting
        name="Everything, as JSON"
        about="With history, links and images. `memora export --markdown DIR` writes readable files instead."
      >
        <button class="button" disabled={exporting} onclick={download}>
          {exporting ? 'Exporting…' : 'Export'}
        </button>
      </Setting>
    </Section>
    <Section title="Try it out"><SampleSetting /></Section>
  </div>
</View>
