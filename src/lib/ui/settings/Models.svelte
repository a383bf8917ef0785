<script lang="ts">
  import type { ModelStatus } from '../../core/ports';
  import { EMBEDDERS, sizeOf, specOf } from '../../models/catalog';
  import { app } from '../app.svelte';
  import { bytes, count } from '../format';
  import { MODEL_NAMES, type Status } from '../status';
  import Dot from '../widgets/Dot.svelte';
  import Section from './Section.svelte';
  import Setting from './Setting.svelte';

  const EMBEDDER_NAMES: Record<string, string> = {
    minilm: 'English',
    multilingual: 'Multilingual',
  };

  const { models, pending, hub } = $derived(app.state);
  const chosen = $derived(hub?.settings.embedder ?? models.find((m) => m.role === 'embedder')?.id);

  function statusOf({ state, device, received, problem }: ModelStatus): Status {
    if (state === 'failed') return { tone: 'bad', text: `Failed: ${problem}` };
    if (state === 'absent') return { tone: 'quiet', text: 'Not downloaded' };
    if (state === 'downloading')
      return { tone: 'busy', text: `Downloading, ${bytes(received)} so far` };
    const where = device === 'webgpu' ? 'the GPU (WebGPU)' : 'the CPU (WASM)';
    return { tone: 'good', text: device ? `Running on ${where}` : 'Ready, loads when needed' };
  }
</script>

<Section title="Models">
  {#each models as model (model.id)}
    {const { tone, text } = $derived(statusOf(model))}
    <Setting name={MODEL_NAMES[model.role]} about="{specOf(model.id)?.repo} · {bytes(model.bytes)}">
      <Dot {tone} />{text}
      {#snippet below()}
        {#if model.state === 'downloading'}
          <progress aria-label="Download" max={model.bytes} value={model.received}></progress>
        {/if}
      {/snippet}
    </Setting>
  {/each}
  <Setting
    name="Language of search"
    about={hub
      ? 'Changing it embeds every memory again, in the background.'
      : 'The hub keeps this setting, so it can be changed while the hub runs.'}
  >
    <select
      class="field"
      aria-label="Embedder"
      disabled={!hub}
      value={chosen}
      onchange={({ currentTarget }) => app.engine.configure({ embedder: currentTarget.value })}
    >
      {#each EMBEDDERS as id (id)}
        <option value={id}>{EMBEDDER_NAMES[id] ?? id} ({bytes(sizeOf(specOf(id)!))})</option>
      {/each}
    </select>
  </Setting>
  <Setting name="Background work">
    {pending > 0 ? `${count(pending, 'memory', 'memories')} to embed or judge` : 'Nothing waits'}
  </Setting>
</Section>
