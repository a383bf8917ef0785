/** What each moment brings. Nothing counts as shown before it is about to be printed. */
import { setTimeout as sleep } from 'node:timers/promises';
import { HubClient } from '../client';
import { NOT_WORTH_KEEPING, WORTH_KEEPING } from '../advice';
import type { Config } from '../config';
import { capturePrompt, captureReverts, dueSuggestions } from '../learn/capture';
import { DEADLINE_MS } from './deadlines';
import type { HookEvent, Moment } from './event';
import type { Feature } from './features';
import { loadedBy } from './loaded';
import type { Reply } from './output';
import { edgesOf, joined, SILENCE, type Said } from './said';
import { Turn } from './turn';
import { onFailure, onFile, onPlan } from './warnings';
import { isSubstantial, unsavedWork } from './work';

/** A pasted log is not worth the time to embed. What is asked stands before it or after it. */
const PROMPT_EDGE_CHARS = 450;

/** From the start of the process, and a little before its deadline. */
const RECALL_UNTIL_MS = DEADLINE_MS.other - 300;
/** It leaves the time to show them. What is late is found again at the next stop. */
const REVERTS_UNTIL_MS = DEADLINE_MS.other - 500;

const REMINDER =
  'Memora: this conversation has done substantial work and has saved none of it to long-term memory. ' +
  `memory_absorb keeps what a later conversation will need: ${WORTH_KEEPING}. It is not for ${NOT_WORTH_KEEPING}. ` +
  'If nothing of that kind came up, there is nothing to do.';

export async function respond(
  event: HookEvent,
  features: Feature[],
  config: Config,
): Promise<Reply> {
  const turn = new Turn(event, features, config, new HubClient(config));
  const { moment } = event;
  switch (moment.type) {
    case 'start':
      return onStart(turn, moment.resumed);
    case 'subagent':
      return onSubagent(turn);
    case 'prompt':
      return whileCapturing(turn, moment, onPrompt(turn, moment));
    case 'plan':
      return features.includes('plan') ? onPlan(turn, moment.plan) : SILENCE;
    case 'file':
      return features.includes('file') ? onFile(turn, moment) : SILENCE;
    case 'failure':
      return features.includes('failure') ? onFailure(turn, moment) : SILENCE;
    case 'stop':
      return onStop(turn);
  }
}

async function onStart(turn: Turn, resumed: boolean): Promise<Reply> {
  const { conversation, features, config, place } = turn;
  if (conversation.update({ briefed: false, cleared: !resumed })) conversation.forgetOldOnes();
  const { ruleFollower } = await import('../transfer/follow');
  await ruleFollower(config.home, turn.hub, place.folder)(turn.project);
  return features.includes('briefing') ? tell(turn, await briefing(turn), true) : SILENCE;
}

/** The event comes again when a subagent is given more to do. */
async function onSubagent(turn: Turn): Promise<Reply> {
  return owesBriefing(turn) ? tell(turn, await briefing(turn), true) : SILENCE;
}

async function onPrompt(turn: Turn, { prompt }: Moment & { type: 'prompt' }): Promise<Reply> {
  const { conversation, features } = turn;
  // A plan or edit that follows a new prompt is a first try.
  const refused = Object.fromEntries(
    Object.keys(conversation.state.refused).map((what) => [what, false]),
  );
  // This makes up for a missed briefing, unless every prompt would, as on a full disk.
  const briefs = conversation.update({ refused }) && owesBriefing(turn);
  const briefed = briefs ? await briefing(turn) : SILENCE;
  if (!features.includes('prompt') || !prompt) return tell(turn, briefed, briefs);

  const recalling = turn.ask('hook_recall', {
    prompt: edgesOf(prompt, PROMPT_EDGE_CHARS),
    shown: [...conversation.state.shown, ...briefed.keys],
  });
  // A briefing that is in hand must not be lost to an embedder that is still loading.
  const patience = sleep(Math.max(0, RECALL_UNTIL_MS - performance.now()), SILENCE);
  const recalled = await (briefed.text
    ? Promise.race([recalling.catch(() => SILENCE), patience])
    : recalling);
  return tell(turn, joined([briefed, recalled]), briefs);
}

/** The engine reads the prompt while it waits for the embedder. A failure costs only the suggestion. */
async function whileCapturing(
  turn: Turn,
  { prompt, byPerson }: Moment & { type: 'prompt' },
  reply: Promise<Reply>,
): Promise<Reply> {
  if (!turn.features.includes('capture') || !byPerson) return reply;
  await Promise.allSettled([reply, until(RECALL_UNTIL_MS, capturePrompt(turn, prompt))]);
  return reply;
}

async function onStop(turn: Turn): Promise<Reply> {
  if (!turn.features.includes('capture')) return remind(turn);
  const { root } = turn.place;
  if (root) await until(REVERTS_UNTIL_MS, captureReverts(turn, root));
  const suggested = await dueSuggestions(turn).catch(() => '');
  return { text: [suggested, remind(turn).text].filter(Boolean).join('\n') };
}

const until = (ms: number, work: Promise<void>): Promise<void> =>
  Promise.race([work.catch(() => undefined), sleep(Math.max(0, ms - performance.now()))]);

function remind({ event, features, conversation }: Turn): Reply {
  const { reminded, remindedAt } = conversation.state;
  if (!features.includes('reminder') || reminded) return SILENCE;
  const work = unsavedWork(event.transcript, remindedAt);
  const reminds =
    isSubstantial(work) && conversation.update({ reminded: true, remindedAt: work.end });
  return reminds ? { text: REMINDER } : SILENCE;
}

const owesBriefing = ({ features, conversation }: Turn): boolean =>
  features.includes('briefing') && !conversation.state.briefed;

async function briefing(turn: Turn): Promise<Said> {
  const { client, moment } = turn.event;
  const loaded = await loadedBy(client, turn.place);
  return turn.ask('hook_briefing', { client, loaded, subagent: moment.type === 'subagent' });
}

function tell({ conversation }: Turn, { text, keys }: Said, briefs: boolean): Reply {
  if (briefs || text) conversation.update({ shown: keys, ...(briefs && { briefed: true }) });
  return { text };
}
