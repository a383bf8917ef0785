<!-- Text as text, but for `code` and links to memories. -->
<script lang="ts">
  import { literalMentions, spansOf, type Mentions } from './inline';

  let { text, mentions }: { text: string; mentions?: Mentions } = $props();
</script>

{#each spansOf(text, mentions ?? literalMentions(text)) as span, index (index)}
  {#if span.id}<a class="link" href="/memory/{span.id}">{span.text}</a>{:else if span.code}<code>
      {span.text}
    </code>{:else}{span.text}{/if}
{/each}
