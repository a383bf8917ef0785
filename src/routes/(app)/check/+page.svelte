<script lang="ts">
  import { count } from '$lib/shared/format';
  import { app } from '$lib/ui/app.svelte';
  import Finding from '$lib/ui/check/Finding.svelte';
  import View from '$lib/ui/shell/View.svelte';
  import Command from '$lib/ui/widgets/Command.svelte';
  import Empty from '$lib/ui/widgets/Empty.svelte';
  import Time from '$lib/ui/widgets/Time.svelte';
  import FolderGit from '@lucide/svelte/icons/folder-git-2';

  /** Each costs a call. */
  const QUOTED = 25;

  const checks = $derived(app.state.hub?.checks ?? []);
</script>

<View title="Check">
  {#if checks.length > 0}
    <div class="column stack">
      {#each checks as { project, folder, at, checked, total, findings } (folder)}
        <section class="stack" aria-label={folder}>
          <div class="row">
            <h2>{project}</h2>
            <span class="muted small grow ellipsis">{folder}</span>
            <span class={['chip', { warn: total > 0 }]}>{count(total, 'finding')}</span>
            <Time {at} />
          </div>
          {#if total > 0}
            <ul class="card">
              {#each findings as finding, place (place)}
                <Finding {finding} quoted={place < QUOTED} />
              {/each}
            </ul>
          {/if}
          <p class="muted small">
            {count(checked.notes, 'note')} and {count(checked.rule_files, 'rule file')} were checked.
            {#if findings.length < total}<code>memora check</code> lists the other {total -
                findings.length}.{/if}
          </p>
        </section>
      {/each}
    </div>
  {:else}
    <Empty icon={FolderGit} title={app.state.hub ? 'No check yet' : 'Checks come from the hub'}>
      In a repository, this finds the notes and rules that its code has left behind.
      <Command text="memora check" />
    </Empty>
  {/if}
</View>

<style>
  section + section {
    margin-top: 20px;
  }

  h2 {
    font-size: 15px;
  }
</style>
