/** Turns a function that would change something into a proposal. Nothing here writes. */
import { isClosed, isWork } from '../../model/items';
import type { Proposal, Step } from '../../model/conversation';
import { assertNotDocumentPart } from '../../model/documents';
import { GLOBAL_PROJECT, homeOf } from '../../model/projects';
import { invalid } from '../../shared/errors';
import type { Metadata } from '../../model/payloads';
import { EDGE_TYPES, REVERSE_EDGES } from '../../model/edges';
import type { Memory } from '../../model/memory';
import type { Snapshot } from '../../store/state/snapshot';
import { digest } from '../../shared/digest';
import { Redactor } from '../../text/redact';
import { refTo } from '../../shared/calls';
import type { Call } from '../call';
import { otherProjects } from '../projects/unknown';
import { claimOf } from './choices';
import { withAppended, withReplaced } from './rewrite';
import type { ChangeCall } from './functions';
import { cautionOf, sourceOf } from '../counsel/sources';

/**
 * Changes whenever one of these memories, or a link between them, does. A proposal that is not
 * `byUid` also depends on their numbers.
 */
export function stateOf(present: Snapshot, uids: string[], byUid: boolean): string {
  const states = present.byUids(uids).map((memory) => {
    const { number, content, tags, metadata, trashedAt, sameAs, pinned, project } = memory;
    const links = uids.map((other) => present.relation(memory.uid, other).forward);
    return [byUid ? [pinned, project] : number, content, tags, metadata, trashedAt, sameAs, links];
  });
  return digest(JSON.stringify(states));
}

type Draft = Omit<Proposal, 'targets' | 'basis' | 'byUid'>;

export function propose(call: Call, request: ChangeCall, project: string): Proposal {
  const { present } = call.store;
  const memories = Object.entries(request.arguments)
    .filter(([key]) => key.endsWith('_id'))
    .map(([key, id]) => present.require(id as number, key));
  if (request.function !== 'link' && request.function !== 'move')
    for (const memory of memories)
      assertNotDocumentPart(memory, request.function === 'delete' ? 'delete' : 'update');
  if (memories[1] && memories[0]!.uid === memories[1].uid)
    throw invalid(request.function, 'needs two different memories.').plainly(
      'That takes two different memories.',
    );
  return {
    ...draft(call, request, memories[0]!, memories[1]!, project),
    targets: memories.map((memory) => sourceOf(memory, cautionOf(present, memory))),
    basis: stateOf(
      present,
      memories.map(({ uid }) => uid),
      true,
    ),
    byUid: true,
  };
}

function draft(
  call: Call,
  request: ChangeCall,
  memory: Memory,
  other: Memory,
  project: string,
): Draft {
  const redacted = (text: string): string => new Redactor().text(text);
  if (request.function === 'create') {
    const { content, kind } = request.arguments;
    const into = homeOf(project);
    const place = into === GLOBAL_PROJECT ? 'for all projects' : `in ${into}`;
    return {
      title: kind === 'todo' ? `Add this TODO ${place}?` : `Remember this ${place}?`,
      done: 'Stored as',
      diff: { before: '', after: redacted(content) },
      step: {
        tool: kind === 'todo' ? 'memory_create_todo' : 'memory_create',
        args: { content, project: into },
      },
      undo: [],
    };
  }

  const { present, projects } = call.store;
  const [memory_id, name] = [refTo(memory), `#${memory.number}`];
  const edit = (to: object, back: object): Pick<Draft, 'step' | 'undo'> => ({
    step: { tool: 'memory_update', args: { memory_id, ...to } },
    undo: [{ tool: 'memory_update', args: { memory_id, ...back } }],
  });
  const rewrite = (title: string, content: string): Draft => {
    if (content === memory.content) throw invalid('content', `${name} says that already.`);
    return {
      title,
      done: `${name} has the new text.`,
      diff: { before: memory.content, after: redacted(content) },
      ...edit({ content }, { content: memory.content }),
    };
  };
  switch (request.function) {
    case 'update':
      return rewrite(`Change the whole text of ${name}?`, request.arguments.content);
    case 'replace': {
      const { from, to } = request.arguments;
      return rewrite(`Change this part of ${name}?`, withReplaced(memory, from, to));
    }
    case 'append':
      return rewrite(`Add this to ${name}?`, withAppended(memory, request.arguments.content));
    case 'move': {
      const to = projects.current.nameOf(request.arguments.project);
      const others = otherProjects(call, to);
      if (others) throw invalid('project', `There is no project "${to}". ${others}`);
      if (to === memory.project) throw invalid('project', `${name} is in ${to} already.`);
      return {
        title: `Move ${name} from ${memory.project} to ${to}?`,
        done: `${name} is in ${to}.`,
        ...edit({ move_to: to }, { move_to: memory.project }),
      };
    }
    case 'pin':
    case 'unpin': {
      const pinned = request.function === 'pin';
      if (pinned === memory.pinned)
        throw invalid('pinned', `${name} is ${pinned ? 'pinned already' : 'not pinned'}.`);
      return {
        title: pinned ? `Pin ${name}, so that it opens every briefing?` : `Unpin ${name}?`,
        done: `${name} is ${pinned ? 'pinned' : 'no longer pinned'}.`,
        step: { tool: 'memory_pin', args: { memory_id, pinned } },
        undo: [{ tool: 'memory_pin', args: { memory_id, pinned: !pinned } }],
      };
    }
    case 'tag':
    case 'untag': {
      const named = request.arguments.tags;
      const adds = request.function === 'tag';
      const tags = adds
        ? [...new Set([...memory.tags, ...named])]
        : memory.tags.filter((tag) => !named.includes(tag));
      if (tags.length === memory.tags.length)
        throw invalid(
          'tags',
          `${name} ${adds ? 'already has' : 'does not have'} ${named.join(', ')}.`,
        );
      return {
        title: `Change the tags of ${name}?`,
        done: `${name} has the new tags.`,
        diff: { before: memory.tags.join(', '), after: tags.join(', ') },
        ...edit({ tags }, { tags: memory.tags }),
      };
    }
    case 'close': {
      const { status = null, closed_reason = null }: Metadata = memory.metadata;
      if (!isWork(memory.metadata))
        throw invalid('close', `${name} is neither a TODO nor an issue.`);
      if (isClosed(memory.metadata)) throw invalid('close', `${name} is closed already.`);
      return {
        title: `Close ${name} as done?`,
        done: `${name} is done.`,
        ...edit(
          { metadata: { status: 'closed', closed_reason: 'complete' } },
          { metadata: { status, closed_reason } },
        ),
      };
    }
    case 'delete':
      return {
        title: `Move ${name} to the trash?${revived(present, memory)}`,
        done: `${name} is in the trash.`,
        step: { tool: 'memory_delete', args: { memory_id } },
        undo: [{ tool: 'memory_restore', args: { memory_id } }],
      };
    case 'merge':
      return {
        title: `Merge ${name} into #${other.number}, which gains its text, tags and links?`,
        done: `${name} is merged into #${other.number}.`,
        step: { tool: 'memory_merge', args: { source_id: memory_id, target_id: refTo(other) } },
        undo: [],
      };
    case 'link': {
      const { edge_type } = request.arguments;
      const ends = { from_id: memory_id, to_id: refTo(other) };
      const claim = claimOf(request.arguments);
      const hides = edge_type === 'supersedes' ? ` That hides #${other.number} from searches.` : '';
      return {
        title: `Record that ${claim}?${hides}`,
        done: `${claim}.`,
        step: { tool: 'memory_link', args: { ...ends, edge_type } },
        undo: [{ tool: 'memory_unlink', args: ends }, ...relink(present, memory, other)],
      };
    }
  }
}

function revived(present: Snapshot, memory: Memory): string {
  const { chains } = present;
  const older = chains.older(memory.uid).filter((uid) => chains.newer(uid).length === 1);
  if (memory.superseded || older.length === 0) return '';
  return ` That makes ${older.map((uid) => `#${present.numberOf(uid)}`).join(' and ')} current again.`;
}

/** Makes the link that two memories have now. */
function relink(present: Snapshot, a: Memory, b: Memory): Step[] {
  const ends: [Memory, Memory][] = [
    [a, b],
    [b, a],
  ];
  return ends.flatMap(([from, to]) => {
    const { forward, backward } = present.relation(from.uid, to.uid);
    const edge_type = EDGE_TYPES.find((type) => type === forward);
    if (!edge_type) return [];
    const bidirectional = backward === REVERSE_EDGES[edge_type];
    return {
      tool: 'memory_link',
      args: { from_id: refTo(from), to_id: refTo(to), edge_type, bidirectional },
    };
  });
}
