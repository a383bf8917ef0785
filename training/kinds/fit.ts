/** Trains the classifier of kinds. */
import { createClassifier, likeliest, type Weights } from '../../src/lib/shared/classifier';
import { overlaps, textOf } from '../../src/lib/text/spans';
import { statementsIn } from '../../src/lib/text/statements';
import { fit } from '../classifier/fit';
import type { Example } from '../classifier/lines';
import { calibrated } from '../classifier/measure';
import { readProjects, type Project } from '../warnings/data';
import { kindExamples } from './examples';
import type { Note } from './notes';

/** Most kinds show in a statement's first words. */
export const SETTINGS = {
  epochs: 6,
  rate: 1,
  caution: 0.3,
  emphasis: { opening: 4, word: 2, next: 1.5, triple: 0.7, ending: 0.7, near: 0.6, gram: 0.5 },
};
const SIZE = 20_000;
/** The projects of the warnings in which every rejection has a `problem`, and no rule has. */
const STORIES = /^[mn]-/;

/**
 * Their rejections are often only implied. Of their other notes it is known that they reject
 * nothing, so a first classifier says what else they are.
 */
function storyExamples({ notes, cases }: Project, first: Weights): Example[] {
  const oddsOf = createClassifier(first);
  return notes.flatMap(({ text: content, shunned }, place) => {
    const rejects = cases.some(({ label, about }) => label === 'problem' && about.includes(place));
    return statementsIn(content).flatMap((span): Example[] => {
      const text = textOf(content, span);
      if (shunned.length === 0)
        return [{ text, label: likeliest({ ...oddsOf(text), rejection: 0 }), weight: 0.7 }];
      if (!shunned.some((own) => overlaps(own, span))) return [];
      return [{ text, label: rejects ? 'rejection' : 'rule', weight: 2.5 }];
    });
  });
}

/** `leftOut` names projects that it must not see. */
export function fitKinds(notes: Note[], leftOut: string[] = []): Weights {
  const { training, validation } = kindExamples(
    notes.filter(({ project }) => !leftOut.includes(project)),
  );
  const first = fit(training, { ...SETTINGS, epochs: 2, size: SIZE });
  const stories = readProjects()
    .filter(({ name }) => STORIES.test(name) && !leftOut.includes(name))
    .flatMap((project) => storyExamples(project, first));
  return calibrated(fit([...training, ...stories], { ...SETTINGS, size: SIZE }), validation);
}
