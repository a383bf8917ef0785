/** How likely a passage is to hold a lesson. training/README.md says how the classifiers were made. */
import { createClassifier } from '../../shared/classifier';
import type { Passage } from '../../shared/suggestions';
import { DAY_MS } from '../../shared/time';
import attempts from './attempts.weights.json';
import corrections from './corrections.weights.json';
import lessons from './lessons.weights.json';
import { proseOf } from './prose';
import { readingsOf } from './readings';

const ofPrompt = createClassifier<'lasting' | 'passing' | 'other'>(corrections);
const ofReply = createClassifier<'attempt' | 'other'>(attempts);
const ofMessage = createClassifier<'lesson' | 'other'>(lessons);

/** A wrong correction costs the agent a turn, and a wrong commit only a place far down a list. */
const GATES = { prompt: 0.75, interrupted: 0.55, buried: 0.95, reply: 0.8, commit: 0.5 };

/** Of a longer prompt only the paragraph with the rule is kept. One past `task` is a specification, whose rules end with it. */
const PROMPT_CHARS = { whole: 700, task: 2_000 };
const MAX_PARAGRAPHS = 6;
const LEAST_PARAGRAPH_CHARS = 50;
/** In logits. The classifier reads only a message's start, and a cause takes some words to tell. */
const WEIGHTS = { length: 0.8, yearOfAge: -0.15, revert: 0.5 };
const FULL_CHARS = 500;
/** For all but the latest commits. A long history has many that only look like lessons, and a short list is better than those. */
const LEAST_SCORE = -0.5;

export interface Worth {
  /** For ranking passages of one origin. */
  score: number;
  /** Which paragraph of the prose holds the lesson, where that is not all of it. */
  paragraph?: number;
}

const logit = (share: number): number => Math.log((share + 1e-6) / (1 - share + 1e-6));

/** Undefined if it holds none. A recent revert always counts, as somebody may still know why. */
export function worthOf(passage: Passage, now: number): Worth | undefined {
  const prose = proseOf(passage.text, passage.from);
  const found = prose ? judge(passage, prose) : undefined;
  const years = Math.max(0, now - passage.at) / (365 * DAY_MS);
  return found && { ...found, score: found.score + WEIGHTS.yearOfAge * years };
}

const lastingShare = (text: string): number =>
  text.length > PROMPT_CHARS.whole
    ? 0
    : Math.max(...readingsOf(text).map((reading) => ofPrompt(reading).lasting));

/** The likeliest of some paragraphs. */
function bestOf(shares: number[], gate: number): Worth | undefined {
  const share = Math.max(...shares);
  return share >= gate ? { score: logit(share), paragraph: shares.indexOf(share) } : undefined;
}

function judge({ from, interrupted, recent }: Passage, prose: string): Worth | undefined {
  if (from === 'prompt') {
    if (prose.length > PROMPT_CHARS.task) return undefined;
    if (prose.length > PROMPT_CHARS.whole)
      return bestOf(prose.split('\n').map(lastingShare), GATES.buried);
    const share = lastingShare(prose);
    return share >= GATES[interrupted ? 'interrupted' : from] ? { score: logit(share) } : undefined;
  }
  if (from === 'reply') {
    const shares = prose
      .split('\n', MAX_PARAGRAPHS)
      .map((text) => (text.length < LEAST_PARAGRAPH_CHARS ? 0 : ofReply(text).attempt));
    return bestOf(shares, GATES.reply);
  }
  const share = ofMessage(prose).lesson;
  const length = WEIGHTS.length * Math.log(Math.min(1, prose.length / FULL_CHARS));
  const score = logit(share) + length + (from === 'revert' ? WEIGHTS.revert : 0);
  const counts = recent ? from === 'revert' || share >= GATES.commit : score >= LEAST_SCORE;
  return counts ? { score } : undefined;
}
