/** How a rule file differs from the memories that it gave before. Nothing here writes. */
import { isCurrentMemory, type Memory } from '../../../model/memory';
import type { Draft } from '../../../model/payloads';
import { ownWordsOf, ruleLineOf } from '../../../model/rule-lines';
import { fingerprint } from '../../../shared/digest';
import type { Store } from '../../../store/store';
import { queryTerms } from '../../../text/terms';

export interface Changes {
  /** The memories whose line is there, perhaps again or at another place. */
  kept: { memory: Memory; line: Draft }[];
  /** The lines that have no memory, each with the one that it is a rewording of. */
  added: { line: Draft; replaces?: Memory }[];
  /** The memories whose line has gone without a successor. */
  removed: Memory[];
  /** How many lines say the very same as an earlier one. */
  repeats: number;
}

/** The share of words that a line keeps when it is reworded. */
const REWORDED = 0.5;
/** Beyond so many pairs the file was rewritten, and no line is traced to another. */
const MAX_PAIRS = 250_000;

/** Whether its file had the line when last read. The first release kept no track. */
export function stands({ metadata }: Draft): boolean {
  const own = ruleLineOf(metadata);
  return !own || own.line !== undefined;
}

export function changesOf({ history }: Store, held: Memory[], lines: Draft[]): Changes {
  const byPrint = new Map<string, Draft>();
  for (const line of lines) {
    const print = fingerprint(line.content);
    if (!byPrint.has(print)) byPrint.set(print, line);
  }
  const kept: Changes['kept'] = [];
  const leaving: Memory[] = [];
  for (const memory of held) {
    // Someone may have edited the memory. It still stands for the line that it was made from.
    const line =
      byPrint.get(fingerprint(memory.content)) ??
      byPrint.get(fingerprint(history.revisions(memory)[0]!.content));
    if (line) kept.push({ memory, line });
    else if (stands(memory)) leaving.push(memory);
  }
  const known = new Set(kept.map(({ line }) => line));
  const fresh = [...byPrint.values()].filter((line) => !known.has(line));
  const pairs = rewordings(fresh, leaving.filter(isCurrentMemory));
  const replaced = new Set(pairs.values());
  return {
    kept,
    added: fresh.map((line) => ({ line, replaces: pairs.get(line) })),
    removed: leaving.filter((memory) => !replaced.has(memory)),
    repeats: lines.length - byPrint.size,
  };
}

/** It only decides how the history reads: a line that has gone is retired either way. */
function rewordings(lines: Draft[], gone: Memory[]): Map<Draft, Memory> {
  const pairs = new Map<Draft, Memory>();
  if (lines.length * gone.length > MAX_PAIRS) return pairs;
  const before = gone.map((memory) => ({ memory, words: ownWords(memory) }));
  const alike = lines.flatMap((line) => {
    const own = ownWords(line);
    return before.flatMap(({ memory, words }) => {
      const share =
        (2 * [...own].filter((word) => words.has(word)).length) / (own.size + words.size);
      return share >= REWORDED ? [{ line, memory, share }] : [];
    });
  });
  const taken = new Set<Memory>();
  for (const { line, memory } of alike.sort((a, b) => b.share - a.share)) {
    if (pairs.has(line) || taken.has(memory)) continue;
    pairs.set(line, memory);
    taken.add(memory);
  }
  return pairs;
}

const ownWords = (line: Draft): Set<string> => new Set(queryTerms(ownWordsOf(line)));
