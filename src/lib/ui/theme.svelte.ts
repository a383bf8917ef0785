import { MediaQuery } from 'svelte/reactivity';
import { preferences } from './preferences.svelte';

const systemDark = new MediaQuery('prefers-color-scheme: dark');

/** For what is drawn without CSS. */
export const theme = {
  get dark(): boolean {
    const chosen = preferences.values.theme;
    return chosen === 'system' ? systemDark.current : chosen === 'dark';
  },
};
