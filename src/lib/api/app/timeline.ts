import { z } from 'zod';
import { FORMAT_VERSION } from '../../shared/batch';
import type { Payload } from '../../model/payloads';
import { LABELS } from '../../model/ports';
import { allOf, where } from '../../store/state/filters';
import type { Store } from '../../store/store';
import { preview } from '../../shared/preview';
import { operation } from '../operation';
import { toCard, type Card } from '../../features/views/cards';
import {
  detailsOf,
  IS_FRAGMENT,
  TEXT_CHARS,
  type Details,
} from '../../features/views/timeline-details';

/** The classes of an absorb, and then all else that a write can be. */
export const ACTIONS = [
  ...LABELS,
  'settled',
  'merged',
  'undone',
  'created',
  'edited',
  'deleted',
  'restored',
  'linked',
  'unlinked',
  'purged',
] as const;
export type Action = (typeof ACTIONS)[number];

export interface TimelineEvent extends Details {
  id: number;
  at: number;
  agent: string | null;
  action: Action;
  /** Absent for a fact that was skipped, and for what was purged. */
  memory?: Card;
  text: string;
  /** The memories that it acted on, each with the link that it made to it. */
  targets: { card: Card; link: string | null }[];
  others: number;
}

interface Lead {
  id: number;
  at: number;
  hlc: number;
  agent: string | null;
  action: Action;
  uids: string | null;
  payload: string | null;
}

const TARGET_CHARS = 160;

/** SQL: of the changes of the batch `b`, the one that says most about it. */
const LEAD = `SELECT id FROM changes WHERE batch = b.id AND payload IS NOT NULL
  ORDER BY CASE coalesce(payload ->> 'field', payload ->> 'kind')
    WHEN 'undo' THEN 0 WHEN 'decision' THEN 1 WHEN 'create' THEN 2 WHEN 'trashed' THEN 3
    WHEN 'content' THEN 4 WHEN 'attachment' THEN 6 ELSE 5 END, id LIMIT 1`;

const ACTION = `CASE WHEN b.head ->> 'purges' IS NOT NULL THEN 'purged' ELSE
  CASE coalesce(c.payload ->> 'field', c.payload ->> 'kind')
    WHEN 'undo' THEN 'undone'
    WHEN 'decision' THEN iif(c.payload ->> '$.decision.action' IN ('settled', 'merged'),
      c.payload ->> '$.decision.action', c.payload ->> '$.decision.label')
    WHEN 'create' THEN iif(${IS_FRAGMENT}, NULL, 'created')
    WHEN 'trashed' THEN iif(c.payload ->> 'value' IS NULL, 'restored', 'deleted')
    WHEN 'link' THEN iif(c.payload ->> 'type' IS NULL, 'unlinked', 'linked')
    ELSE iif(coalesce(c.payload ->> 'field', c.payload ->> 'kind')
      IN ('content', 'tag', 'meta', 'importance'), 'edited', NULL) END END`;

const PROJECT = `coalesce(c.payload ->> '$.decision.project', (SELECT project FROM memories WHERE uid = c.uids ->> 0))`;

export const appTimeline = operation({
  name: 'app_timeline',
  description: 'The log as people read it: one event for each write, newest first.',
  effect: 'reads',
  audience: 'people',
  input: {
    project: z.string().optional(),
    agent: z.string().optional(),
    actions: z.array(z.enum(ACTIONS)).default([]),
    limit: z.int().min(1).default(50),
  },
  run({ project, agent, actions, limit }, { store }) {
    const wanted = actions.length > 0 ? actions : ACTIONS;
    const { sql, values } = allOf(
      where('NOT b.voided AND b.v <= ?', FORMAT_VERSION),
      where(`action IN (${wanted.map(() => '?').join()})`, ...wanted),
      project ? where(`${PROJECT} = ?`, project) : where('1'),
      agent ? where('agent = ?', agent) : where('1'),
    );
    const leads = store.db.all<Lead>(
      `SELECT b.id, b.at, b.hlc, b.head ->> 'agent' AS agent, ${ACTION} AS action, c.uids, c.payload
       FROM batches b LEFT JOIN changes c ON c.id = (${LEAD})
       WHERE ${sql} ORDER BY b.at DESC, b.id DESC LIMIT ${limit + 1}`,
      ...values,
    );
    return {
      events: leads.slice(0, limit).map((lead) => toEvent(store, lead)),
      more: leads.length > limit,
    };
  },
});

function toEvent(store: Store, lead: Lead): TimelineEvent {
  const { id, at, agent, action } = lead;
  const event: TimelineEvent = { id, at, agent, action, text: '', targets: [], others: 0 };
  if (action === 'purged') return event;
  const { db, present } = store;
  const [uid, ...others] = JSON.parse(lead.uids!) as [string, ...string[]];
  const memory = present.byUid(uid);
  const card = memory && toCard(present, memory, TEXT_CHARS);
  const payload = JSON.parse(lead.payload!) as Payload;
  const write = { id, hlc: lead.hlc, payload, memory, other: others[0] };
  const { text = card?.text ?? '', ...details } = detailsOf(store, write);
  return {
    ...event,
    memory: card,
    text: card?.document ? card.text : preview(text, TEXT_CHARS),
    targets: present.byUids(others).map((target) => ({
      card: toCard(present, target, TARGET_CHARS),
      link:
        db.value<string>(
          `SELECT payload ->> 'type' FROM changes
           WHERE batch = ? AND uids = ? AND payload ->> 'kind' = 'link' ORDER BY id DESC`,
          id,
          JSON.stringify([uid, target.uid]),
        ) ?? null,
    })),
    ...details,
    // A document changes only as a whole.
    ...(card?.document && { undo: undefined }),
  };
}
