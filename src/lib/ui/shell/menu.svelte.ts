/** On a phone the sidebar is a drawer. */
export const menu = $state({ open: false });
