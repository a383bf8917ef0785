<!-- Picks a project, or names a new one. To move memories: `actOn(uids, { kind: 'move', to })`. -->
<script lang="ts">
  import { GLOBAL_PROJECT } from '../../model/projects';
  import { Live } from '../live.svelte';
  import Picker, { type Option } from '../widgets/Picker.svelte';

  interface Props {
    title?: string;
    without?: string[];
    /** Whether a name that no project has is offered too. */
    orNew?: boolean;
    onpick: (project: string) => unknown;
    onclose: () => void;
  }
  let { title = 'Move to project', without = [], orNew = true, onpick, onclose }: Props = $props();

  const list = new Live('projects_list', () => ({}));
  const options = $derived.by((): Option[] | undefined => {
    const projects = list.value?.projects;
    const counts = new Map(projects?.map(({ name, memories }) => [name, memories]));
    return (
      projects &&
      [...new Set([...counts.keys(), GLOBAL_PROJECT])]
        .filter((name) => !without.includes(name))
        .map((name) => ({ name, count: counts.get(name), pick: () => onpick(name) }))
    );
  });
  const other = (name: string): Option => ({
    name: `New project “${name.toLowerCase()}”`,
    pick: () => onpick(name.toLowerCase()),
  });
</script>

<Picker {title} {options} other={orNew && options ? other : undefined} {onclose} />
