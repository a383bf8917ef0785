<!-- Edits one parameter of the address. -->
<script lang="ts">
  import { param, setParams } from '../url';

  let { name, options }: { name: string; options?: [value: string, label: string][] } = $props();

  const value = $derived(param(name) ?? '');
</script>

<select
  class="field"
  aria-label="Filter by {name}"
  {value}
  disabled={!options}
  onchange={({ currentTarget }) => setParams({ [name]: currentTarget.value }, true)}
>
  <option value="">All {name}s</option>
  {#each options ?? [] as [option, label] (option)}<option value={option}>{label}</option>{/each}
  {#if value && !options?.some(([option]) => option === value)}<option {value}>{value}</option>{/if}
</select>
