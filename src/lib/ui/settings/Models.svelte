<script lang="ts">
  import { embedderOf, EMBEDDERS, sizeOf, specOf } from '../../shared/catalog';
  import { app } from '../app.svelte';
  import { bytes, count } from '../../shared/format';
  import Model from './Model.svelte';
  import Section from './Section.svelte';
  import Setting from './Setting.svelte';

  const EMBEDDER_NAMES: Record<string, string> = {
    minilm: 'English',
    multilingual: 'Multilingual',
  };

  const modelOf = (embedder: string): string => embedderOf({ embedder });

  const { models, pending, hub, standalone, embedder } = $derived(app.state);
  const changeable = $derived(standalone || Boolean(hub));
</script>

<Section title="Models">
  {#each models as model (model.id)}<Model {model} />{/each}
  <Setting
    name="Language of search"
    about={changeable
      ? 'Changing it embeds every memory again, in the background.'
      : 'The hub keeps this setting, so it can be changed while the hub runs.'}
  >
    <select
      class="field"
      aria-label="Embedder"
      disabled={!changeable}
      value={EMBEDDERS.find((id) => modelOf(id) === embedder)}
      onchange={({ currentTarget }) => app.engine.configure({ embedder: currentTarget.value })}
    >
      {#each EMBEDDERS as id (id)}
        <option value={id}>
          {EMBEDDER_NAMES[id] ?? id} ({bytes(sizeOf(specOf(modelOf(id))!))})
        </option>
      {/each}
    </select>
  </Setting>
  <Setting name="Background work">
    {pending > 0 ? `${count(pending, 'memory', 'memories')} to embed or judge` : 'Nothing waits'}
  </Setting>
</Section>
