/** What `memora hook` and the briefing resource read. Agents get the text, and never see these. */
import { z } from 'zod';
import { briefingOf } from '../features/recall/briefing';
import { framed, marksOf, noteOf, type Notes } from '../features/recall/notes';
import { MAX_RECALLED, relevantTexts } from '../features/recall/relevance';
import { followChains, newerFirst } from '../search/follow';
import type { Query } from '../search/rank';
import { bestPassage } from '../search/rerank';
import { Scope } from '../search/scope';
import { prepareCorrected } from '../search/search';
import { allOf, LIVE, NO_SECTION, visibleTo } from '../store/queries/conditions';
import type { Memory } from '../model/memory';
import type { Store } from '../store/store';
import * as inputs from './inputs';
import { operation } from './operation';

const NOTE_CHARS = 600;

const briefing = operation({
  name: 'hook_briefing',
  description:
    'The project’s briefing as text, in at most 1,500 tokens. Agents call memory_context instead.',
  effect: 'reads',
  audience: 'people',
  input: {},
  run: (_, call): Notes => briefingOf(call),
});

const promptRecall = operation({
  name: 'hook_recall',
  description:
    'Up to five memories that bear on a prompt, as text, or none. Agents call memory_hybrid_search instead.',
  effect: 'reads',
  audience: 'people',
  input: {
    prompt: inputs.query,
    shown: z.array(inputs.id).default([]).describe('Ids to leave out.'),
  },
  async run({ prompt, shown }, { store, project }): Promise<Notes> {
    const query = await prepareCorrected(store, prompt);
    const { present } = store;
    // A prompt may name what was replaced. It then gets the successor, which may not share its words.
    const textIds = store.textIds(present, allOf(visibleTo(project), NO_SECTION, LIVE));
    const scope = Scope.of(textIds);
    const hits = relevantTexts(store, scope, query, prompt).map((textId) => ({
      memory: present.byText(textId)!,
      score: 1,
    }));
    // What was shown keeps its place among the five, so that weaker matches do not move up.
    const memories = newerFirst(
      present,
      followChains(present, hits, 'latest', MAX_RECALLED),
      textIds,
    )
      .slice(0, MAX_RECALLED)
      .map(({ memory }) => memory)
      .filter(({ number, textId }) => scope.has(textId) && !shown.includes(number));
    const lines = memories.map((memory) => `- ${describe(store, query, memory)}`);
    const title = 'From the long-term memory of this project, because it may bear on the prompt.';
    return {
      text: lines.length > 0 ? framed('memora-recall', title, lines) : '',
      ids: memories.map(({ number }) => number),
    };
  },
});

function describe(store: Store, query: Query, memory: Memory): string {
  const text =
    memory.content.length > NOTE_CHARS
      ? `… ${bestPassage(store, query, memory.textId)} …`
      : undefined;
  return noteOf(memory, NOTE_CHARS, text) + marksOf(store.present, memory);
}

export const HOOK_OPERATIONS = [briefing, promptRecall] as const;
