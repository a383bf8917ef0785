<!-- Picks a tag to add, or with `among`, one that those memories have. -->
<script lang="ts">
  import { commaSeparated } from '../../text/comparable';
  import { app } from '../app.svelte';
  import { Live } from '../live.svelte';
  import Picker, { type Option } from '../widgets/Picker.svelte';

  interface Props {
    among?: string[];
    onpick: (tags: string[]) => unknown;
    onclose: () => void;
  }
  let { among, onpick, onclose }: Props = $props();

  const held = new Live('app_tags_of', () => (among ? { uids: among } : null));
  const options = $derived(
    (among ? held.value : app.overview)?.tags.map((tag) => ({
      ...tag,
      pick: () => onpick([tag.name]),
    })),
  );
  const other = (typed: string): Option => ({
    name: `New tag “${typed}”`,
    pick: () => onpick(commaSeparated(typed)),
  });
</script>

<Picker
  title={among ? 'Remove a tag' : 'Add a tag'}
  {options}
  other={among ? undefined : other}
  {onclose}
/>
