import type { Answer, End, Question } from '../../features/review/questions';
import { app } from '../app.svelte';
import { toasts } from '../toasts.svelte';

interface Verdict {
  name: string;
  effect: (question: Question) => string;
}

const name = ({ id }: End): string => `#${id}`;
const part = (end: End): string =>
  end.before || end.after ? `that statement of ${name(end)}` : name(end);

/** In the order of their keys, from 1. */
export const VERDICTS: Record<Answer, Verdict> = {
  update: {
    name: 'The newer is right',
    effect: ({ older, newer }) => `${name(newer)} replaces ${part(older)}`,
  },
  outdated: {
    name: 'The older is right',
    effect: ({ older, newer }) => `${name(older)} replaces ${part(newer)}`,
  },
  duplicate: {
    name: 'They say the same',
    effect: ({ older, newer }) =>
      `${part(newer) === name(newer) ? '' : 'All of '}${name(newer)} is hidden as a duplicate of ${name(older)}`,
  },
  related: {
    name: 'Both are true',
    effect: ({ older, newer }) => `${name(older)} and ${name(newer)} stay, linked`,
  },
  new: {
    name: 'They are unrelated',
    effect: ({ older, newer }) => `${name(older)} and ${name(newer)} stay, unlinked`,
  },
  merge: {
    name: 'Join the texts',
    effect: ({ older, newer }) => `${name(older)} takes the text of ${name(newer)}`,
  },
};

export const ANSWERS = Object.keys(VERDICTS) as Answer[];

export async function undoDecisions(decisions: string[]): Promise<boolean> {
  const result = await app.attempt('app_undo_decisions', { decisions });
  if (result)
    toasts.say(result.whole ? 'Undone.' : 'Undone. The joined text stays, as it was edited since.');
  return result !== undefined;
}
