<script lang="ts">
  import {
    describeConflict,
    describeRemark,
    FORMAT_NAMES,
    type ImportSummary,
  } from '../../shared/transfer';
  import { count } from '../../shared/format';
  import Inline from '../text/Inline.svelte';

  let { summary }: { summary: ImportSummary } = $props();

  const LISTED = 20;
  const { dry_run, added, documents, projects, secrets_redacted, conflicts } = $derived(summary);
  const gains = $derived(
    [
      (added > 0 || documents === 0) && count(added, 'memory', 'memories'),
      documents > 0 && count(documents, 'document'),
    ].filter(Boolean),
  );
  const figures = $derived(
    Object.entries({
      'as a new version': summary.new_versions,
      'already there': summary.known,
      'left out as duplicates': summary.duplicates,
      'replacing an older fact': summary.superseded,
      'with a new number': summary.renumbered,
    }).filter(([, figure]) => figure > 0),
  );
  const lists = $derived(
    Object.entries({
      'Not imported': summary.problems.map(describeRemark),
      'Conflicts: both sides are kept, for Review': conflicts.map(describeConflict),
      'No longer in their file: moved to the trash': summary.removed.map(describeRemark),
      Notes: summary.notes.map(describeRemark),
      'The first memories': summary.samples,
    }).filter(([, lines]) => lines.length > 0),
  );
</script>

<h3>
  {dry_run ? 'This would add' : 'Added'}
  {gains.join(' and ')}{projects.length > 0 ? ` to ${projects.join(', ')}` : ''}
</h3>
<div class="row wrap">
  {#each summary.sources as { format } (format)}<span class="chip accent">
      {FORMAT_NAMES[format]}
    </span>{/each}
  {#each figures as [name, figure] (name)}<span class="chip">{figure} {name}</span>{/each}
  {#each secrets_redacted as kind (kind)}<span class="chip warn">Redacted: {kind}</span>{/each}
</div>
{#each lists as [title, lines] (title)}
  <div role={title === 'Not imported' ? 'alert' : undefined}>
    <h4 class="heading">{title}</h4>
    <ul>
      {#each lines.slice(0, LISTED) as line, index (index)}
        <li><p class="clamp"><Inline text={line} mentions={{}} /></p></li>
      {/each}
      {#if lines.length > LISTED}<li class="muted">And {lines.length - LISTED} more.</li>{/if}
    </ul>
  </div>
{/each}

<style>
  h3 {
    font-size: 16px;
  }

  h4 {
    margin: 6px 0 2px;
  }

  .chip {
    max-width: 100%;
  }

  li {
    padding: 6px 0;
    font-size: 13px;
    --lines: 4;
  }

  li + li {
    border-top: 1px solid var(--line);
  }

  [role='alert'] {
    color: var(--bad);
  }
</style>
