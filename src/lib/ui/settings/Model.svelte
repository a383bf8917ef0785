<script lang="ts">
  import type { ModelStatus } from '../../model/ports';
  import { specOf } from '../../shared/catalog';
  import { isCached } from '../../runtime/models/files';
  import { app } from '../app.svelte';
  import { device } from '../device.svelte';
  import { bytes } from '../../shared/format';
  import { MODEL_NAMES, type Status } from '../status';
  import Dot from '../widgets/Dot.svelte';
  import Setting from './Setting.svelte';

  let { model }: { model: ModelStatus } = $props();

  const spec = $derived(specOf(model.id)!);
  const { standalone, hub, embedder } = $derived(app.state);
  let stored = $state<boolean>();

  $effect(() => {
    const forms = [model.id, spec.onGpu ?? []].flat();
    void Promise.all(forms.map((id) => isCached(specOf(id)!))).then(
      (all) => (stored = all.includes(true)),
    );
  });
  $effect(() => void (stored !== undefined && device.measure()));

  const status = $derived.by((): Status => {
    if (model.state === 'failed') return { tone: 'bad', text: 'Failed' };
    if (model.state === 'absent') return { tone: 'quiet', text: 'Not downloaded' };
    if (model.state === 'downloading')
      return { tone: 'busy', text: `Downloading, ${bytes(model.received)} so far` };
    const where = model.device === 'webgpu' ? 'the GPU (WebGPU)' : 'the CPU (WASM)';
    return { tone: 'good', text: model.device ? `Running on ${where}` : 'Loads when needed' };
  });
  const place = $derived(
    standalone || stored === undefined ? '' : stored ? ' · kept for offline use' : '',
  );
</script>

<Setting name={MODEL_NAMES[model.role]} about="{spec.repo} · {bytes(model.bytes)}{place}">
  <Dot tone={status.tone} />{status.text}
  {#if stored && model.id !== embedder}
    <button
      class="button"
      title="Removes this browser’s copy"
      onclick={() => app.engine.model('remove', model.id)}
    >
      Remove
    </button>
  {:else if stored === false && model.state !== 'downloading' && (standalone || hub)}
    <button class="button" onclick={() => app.engine.model('fetch', model.id)}>
      {model.state === 'ready' ? 'Keep offline' : 'Download'}
    </button>
  {/if}
  {#snippet below()}
    {#if model.state === 'downloading'}
      <progress aria-label="Download" max={model.bytes} value={model.received}></progress>
    {:else if model.problem}
      <p class="callout bad">It is not available: {model.problem}</p>
    {/if}
  {/snippet}
</Setting>
