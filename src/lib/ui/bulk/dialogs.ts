/** One chunk, which loads when a selection starts. */
export { default as DeleteChoice } from './DeleteChoice.svelte';
export { default as ProjectPicker } from './ProjectPicker.svelte';
export { default as PurgeMany } from './PurgeMany.svelte';
export { default as TagPicker } from './TagPicker.svelte';
