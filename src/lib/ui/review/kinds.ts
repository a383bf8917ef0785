import type { Question } from '../../features/review/questions';

export const QUESTION_KINDS: Record<
  Question['kind'],
  { name: string; question: string; tone: string }
> = {
  contradiction: { name: 'Contradiction', question: 'Which of these is true?', tone: 'bad' },
  update: { name: 'Update?', question: 'Does the newer replace the older?', tone: 'warn' },
  duplicate: { name: 'Duplicate?', question: 'Do these say the same?', tone: 'accent' },
};
