<script lang="ts">
  import Pin from '@lucide/svelte/icons/pin';
  import PinOff from '@lucide/svelte/icons/pin-off';
  import type { Home } from '../../features/views/home';
  import { actOn } from '../bulk/act';
  import Item from './Item.svelte';
  import Section from './Section.svelte';

  let { rules, onmore }: { rules: Home['rules']; onmore: () => void } = $props();
</script>

<Section
  title="Rules"
  part={rules}
  none="None. Pin a note on its page, and it comes first in every briefing."
  {onmore}
>
  {#each rules.items as rule (rule.uid)}
    <Item card={rule}>
      {#snippet marks()}
        {#if rule.pinned}<span class="chip accent">Pinned</span>{/if}
        {#if rule.source}<span class="muted small">{rule.source}</span>{/if}
      {/snippet}
      {#snippet actions()}
        {#if rule.note}
          <button
            class="button ghost slim"
            onclick={() => actOn([rule.uid], { kind: rule.pinned ? 'unpin' : 'pin' })}
          >
            {#if rule.pinned}<PinOff size={13} />Unpin{:else}<Pin size={13} />Pin{/if}<span
              class="unseen"
            >
              #{rule.id}
            </span>
          </button>
        {/if}
      {/snippet}
    </Item>
  {/each}
</Section>
