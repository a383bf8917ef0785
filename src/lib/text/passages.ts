import { sentences } from './statements';

/** About what MiniLM was trained on, and half of what the judge reads. */
const PASSAGE_WEIGHT = 500;

/** Scripts without spaces take about three times the tokens for each character. */
function weigh(text: string): number {
  return text.length + 2 * (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0);
}

/** Cuts a long text into passages that a model can read whole. A short one is its own passage. */
export function passages(text: string, limit = PASSAGE_WEIGHT): string[] {
  if (weigh(text) <= limit) return [text];
  const result: string[] = [];
  for (const paragraph of text.split(/\n[ \t\r]*\n/)) {
    // A heading or a stray line belongs with what follows; a real paragraph starts afresh.
    let open = result.length > 0 && weigh(result.at(-1)!) < limit / 4;
    for (const piece of sentences(paragraph).flatMap((sentence) => cut(sentence, limit))) {
      if (open && weigh(result.at(-1)!) + weigh(piece) < limit)
        result.push(`${result.pop()} ${piece}`);
      else result.push(piece);
      open = true;
    }
  }
  return result;
}

function cut(sentence: string, limit: number): string[] {
  const weight = weigh(sentence);
  if (weight <= limit) return [sentence];
  const size = Math.floor((limit * sentence.length) / weight);
  return sentence.match(new RegExp(`\\S[^]{0,${size - 1}}(?=\\s|$)|\\S{1,${size}}`, 'gu')) ?? [];
}
