<script lang="ts">
  import { Live } from '../live.svelte';
  import { scopeFromUrl, setParams } from '../url';
  import Picker, { type Option } from '../widgets/Picker.svelte';
  import { knownDrift } from './drift';
  import { FACETS, type Facet } from './filter';

  let { onclose }: { onclose: () => void } = $props();

  const facets = new Live('app_facets', scopeFromUrl);
  const by = (facet: Facet, value: string) => () => setParams({ [facet]: value }, true);

  const options = $derived.by((): Option[] => {
    const states = [...knownDrift().values()].flat().map(({ state }) => state);
    const drift = [...new Set(states)].sort().map((name) => ({ name }));
    const values: Partial<Record<Facet, Pick<Option, 'name' | 'count'>[]>> = {
      drift,
      ...facets.value,
    };
    const all = Object.keys(FACETS) as Facet[];
    return [
      ...all.map((facet) => ({ name: FACETS[facet].any, pick: by(facet, '*') })),
      ...all.flatMap((facet) =>
        (values[facet] ?? []).map((value) => ({
          ...value,
          group: FACETS[facet].name,
          pick: by(facet, value.name),
        })),
      ),
    ];
  });
  const other = (name: string): Option => ({ group: 'Anchor', name, pick: by('anchor', name) });
</script>

<Picker title="Filter by drift, branch, file, folder or symbol" {options} {other} {onclose} />
