export const OUT = 'src/lib/features/warnings';
/** The training projects are dealt into so many folds. One more holds those that are held out. */
export const FOLDS = 2;

export const trialsFile = (fold: number): string =>
  `node_modules/.cache/warnings/trials-${fold}.json`;
