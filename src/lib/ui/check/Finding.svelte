<script lang="ts">
  import { describeFinding, type Finding } from '../../shared/check';
  import { spanOf } from '../../model/lineage';
  import { without } from '../../text/spans';
  import { firstLine } from '../text/inline';
  import { Live } from '../live.svelte';

  /** The hub keeps no text of a finding, so `quoted` has it read from the store. */
  const { finding, quoted }: { finding: Finding; quoted: boolean } = $props();

  const name = $derived(finding.location ?? `#${finding.id}`);
  const note = new Live('app_memory', () =>
    quoted && finding.id ? { memory_id: finding.id, versions: 1, links: 1 } : null,
  );
</script>

<li>
  <div class="row">
    {#if finding.id}
      <a class="link" href="/memory/{finding.id}">{name}</a>
    {:else}
      <span>{name}</span>
    {/if}
    <span class="grow">{describeFinding(finding).join('; ')}</span>
  </div>
  {#if note.value}
    <p class="muted small ellipsis">
      {firstLine(without(note.value.text, note.value.outdated.map(spanOf)))}
    </p>
  {/if}
</li>

<style>
  li {
    padding: 8px 12px;
    overflow-wrap: anywhere;
  }

  li:not(:first-child) {
    border-top: 1px solid var(--line);
  }

  .row {
    flex-wrap: wrap;
    align-items: baseline;
    gap: 2px 12px;
  }

  .grow {
    flex-basis: 240px;
  }
</style>
