/** Runs the functions that only read, and gives what they found in one form. */
import { visibleTo } from '../../store/queries/conditions';
import { DIGEST_DEFAULTS, digestOf } from '../digest/digest';
import { readMemory } from '../memories/read';
import type { Source } from '../../model/conversation';
import type { Call } from '../call';
import { preview } from '../../shared/preview';
import type { FunctionCall, ReadName } from './functions';
import { cautionOf, sourceOf } from '../counsel/sources';
import { findSources } from './sources';
import { previewOf } from '../../model/lineage';

export interface Reading {
  text: string;
  sources: Source[];
  warnings?: string[];
}

const DIGEST_HITS = 8;
const SHOWN_VERSIONS = 20;
const SHOWN_CHARS = 4_000;

export async function read(
  request: FunctionCall<Exclude<ReadName, 'answer'>>,
  project: string,
  call: Call,
): Promise<Reading> {
  const { present } = call.store;
  const source = (id: number, note?: string): Source[] => {
    const memory = present.byNumber(id);
    return memory ? [sourceOf(memory, note ?? cautionOf(present, memory))] : [];
  };
  switch (request.function) {
    case 'search': {
      const found = await findSources(call.store, request.arguments.query, project);
      return { ...found, text: found.sources.length > 0 ? 'These memories match.' : '' };
    }
    case 'get': {
      const { memory, requested_id } = readMemory(call, { ...request.arguments, follow: 'latest' });
      const text = requested_id ? `#${requested_id} now leads to #${memory.id}.` : '';
      const whole = { text: previewOf(present.byNumber(memory.id)!, SHOWN_CHARS) };
      return { text, sources: source(memory.id).map((one) => ({ ...one, ...whole })) };
    }
    case 'history': {
      const { memory } = readMemory(call, { ...request.arguments, follow: 'full_history' });
      const sources = (memory.history ?? [memory]).flatMap(({ id, created_at, outdated }) => {
        const [version] = source(id);
        if (!version) return [];
        const edits = (id === memory.id ? (memory.revisions ?? []) : []).map((revision) => ({
          ...version,
          text: preview(revision.content, SHOWN_CHARS),
          note: `${revision.written_at.slice(0, 10)}, edited since`,
        }));
        const since = edits.length === 0 && created_at?.slice(0, 10);
        const gone = (outdated ?? []).map(({ text, replaced_by }) => ({
          ...version,
          text: preview(text, SHOWN_CHARS),
          note: `replaced by #${replaced_by}`,
        }));
        return [
          ...edits,
          ...gone,
          { ...version, note: [since, version.note ?? 'current'].filter(Boolean).join(', ') },
        ];
      });
      const part =
        sources.length > SHOWN_VERSIONS
          ? `last ${SHOWN_VERSIONS} of the ${sources.length} texts`
          : 'history';
      return {
        text:
          sources.length > 1
            ? `The ${part} of #${memory.id}, oldest first.`
            : `#${memory.id} has never changed.`,
        sources: sources.slice(-SHOWN_VERSIONS),
      };
    }
    case 'digest': {
      const asked = { ...DIGEST_DEFAULTS, ...request.arguments, k: DIGEST_HITS };
      const found = await digestOf(call, visibleTo(project), asked);
      const all = [
        ...[...found.memories, ...found.todos, ...found.issues].flatMap(({ id }) => source(id)),
        ...found.rejected.flatMap(({ id }) => source(id)),
      ];
      const sources = [...new Map(all.map((one) => [one.uid, one])).values()];
      return {
        text: sources.length > 0 ? 'This is what is known.' : '',
        sources,
        warnings: found.warnings,
      };
    }
  }
}
