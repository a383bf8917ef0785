import type { MemoryDetail } from '../../features/views/detail';
import { quoteOf, spanOf, type Quote } from '../../model/lineage';
import { around, trimmed } from '../../text/spans';
import { statementsIn } from '../../text/statements';

export function quotesOf({ text }: MemoryDetail): Quote[] {
  return statementsIn(text).map((span) => quoteOf(text, span));
}

/** What is left of the quotes without the memory's outdated parts. */
export function liveParts({ text, outdated }: MemoryDetail, quotes: Quote[]): Quote[] {
  return quotes
    .flatMap((quote) => around(spanOf(quote), outdated.map(spanOf)))
    .flatMap((span) => trimmed(text, span) ?? [])
    .map((span) => quoteOf(text, span))
    .filter((quote) => /[\p{L}\p{N}]/u.test(quote.text));
}
