/** The default embedder knows only English well. */
import { MULTILINGUAL_EMBEDDER } from '../shared/catalog';
import type { Store } from '../store/store';
import { languageOf } from '../text/language';

const MIN_MEMORIES = 10;
const SAMPLE = 60;
const SAMPLE_CHARS = 300;

export function readsWell(embedder: string, text: string): boolean {
  return embedder === MULTILINGUAL_EMBEDDER || languageOf(text) === 'en';
}

/** Advice for a store that is mostly not English, judged on a sample spread over its whole life. */
export function embedderSuggestion({ texts: stored, models }: Store): string | undefined {
  if (models.chosenEmbedder === MULTILINGUAL_EMBEDDER) return undefined;
  const texts = stored.starts(stored.sample(SAMPLE), SAMPLE_CHARS);
  const foreign = texts.filter((text) => languageOf(text) !== 'en').length;
  if (texts.length < MIN_MEMORIES || 2 * foreign <= texts.length) return undefined;
  return (
    'Most memories are not in English, and the embedder knows only English well. ' +
    '`memora config embedder multilingual` switches to one for 50 languages, ' +
    'after a download of 220 MB. Search keeps working meanwhile.'
  );
}
