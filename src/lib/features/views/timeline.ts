import type { Action } from '../../model/actions';
import type { Write } from '../../store/rows';
import type { Store } from '../../store/store';
import { LIMITS } from '../../shared/limits';
import { preview } from '../../shared/preview';
import { standingOf } from '../bulk/undo';
import { toCard, type Card } from './cards';
import { detailsOf, TEXT_CHARS, type Details } from './timeline-details';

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
  moreTargets?: number;
  others: number;
}

const TARGET_CHARS = 160;

export function toEvent(store: Store, lead: Write): TimelineEvent {
  const { id, at, agent, action } = lead;
  const event: TimelineEvent = { id, at, agent, action, text: '', targets: [], others: 0 };
  const [uid, ...others] = lead.uids;
  if (action === 'purged' || uid === undefined) return event;
  const { present, history } = store;
  const memory = present.byUid(uid);
  const card = memory && toCard(present, memory, TEXT_CHARS);
  const { text = card?.text ?? '', ...details } = detailsOf(store, lead, memory);
  const bulk = standingOf(store, lead);
  const undo = { tool: 'app_bulk_undo', args: { write: lead.request } } as const;
  return {
    ...event,
    memory: card,
    text: card?.document ? card.text : preview(text, TEXT_CHARS),
    targets: present.byUids(others.slice(0, LIMITS.namedPerMark)).map((target) => ({
      card: toCard(present, target, TARGET_CHARS),
      link: history.linkMade(id, uid, target.uid),
    })),
    moreTargets: Math.max(0, others.length - LIMITS.namedPerMark),
    ...details,
    // A document changes only as a whole.
    ...(card?.document && { undo: undefined }),
    ...(bulk && { others: bulk.count - 1, undo: bulk.stands ? undo : undefined }),
  };
}
