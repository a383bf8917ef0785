/** What each event of Claude Code adds to the agent's context. */
import { setTimeout as sleep } from 'node:timers/promises';
import { NOT_WORTH_KEEPING, WORTH_KEEPING } from '../advice';
import { HubClient } from '../client';
import { openHome, type Config } from '../config';
import { folderOf, GIT_MS, projectOf } from '../project';
import { inspectorOf, within } from '../repository/caller';
import { ruleFollower } from '../transfer/follow';
import { Conversation } from './conversation';
import { EVENTS, type Feature } from './features';
import { isSubstantial, unsavedWork } from './transcript';
import { resultOf, type Request } from '../../src/lib/shared/calls';
import type { ResultOf } from '../../src/lib/protocol/operations';

export type HookEvent = Record<string, unknown>;

/** A pasted log is not worth the time to embed. What is asked stands before it or after it. */
const PROMPT_EDGE_CHARS = 450;

/** From the start of the process, and a little before its deadline. */
const RECALL_UNTIL_MS = 1_700;

/** Likewise. Later, the notes come without what the checkout would have said of them. */
const CHECKOUT_UNTIL_MS = { start: 8_000, other: 1_400 };

const REMINDER =
  'Memora: this conversation has done substantial work and has saved none of it to long-term memory. ' +
  `memory_absorb keeps what a later conversation will need: ${WORTH_KEEPING}. It is not for ${NOT_WORTH_KEEPING}. ` +
  'If nothing of that kind came up, there is nothing to do.';

const textOf = (value: unknown): string => (typeof value === 'string' ? value : '');

/** Empty when there is nothing to add. Nothing counts as shown before it is returned. */
export async function respond(
  event: HookEvent,
  features: Feature[],
  config: Config,
): Promise<string> {
  const name = event.hook_event_name;
  // The first prompt makes up for a missed briefing, and every start clears what was shown.
  const wanted =
    name === EVENTS.briefing ||
    (name === EVENTS.recall && features.some((feature) => feature !== 'reminder')) ||
    (name === EVENTS.reminder && features.includes('reminder'));
  if (!wanted || features.length === 0) return '';

  openHome(config);
  const id = textOf(event.session_id) || textOf(event.transcript_path);
  const conversation = new Conversation(config.home, id);
  if (name === EVENTS.reminder) return remind(event, conversation);

  if (name === EVENTS.briefing) {
    const goesOn = event.source === 'resume';
    conversation.update({ briefed: false, ...(!goesOn && { shown: [], reminded: false }) });
    conversation.forgetOldOnes();
  }
  const { state } = conversation;
  const project = projectFor(event, conversation, config);
  const client = new HubClient(config);
  if (name === EVENTS.briefing) {
    const folder = folderOf(process.env, textOf(event.cwd) || process.cwd());
    await ruleFollower(config.home, client, folder)(project);
  }
  const checkout = inspectorOf(config.home, project, textOf(event.cwd) || undefined).repository(
    'hurried',
  );
  const repository =
    checkout && within(CHECKOUT_UNTIL_MS[name === EVENTS.briefing ? 'start' : 'other'], checkout);
  const shown = [...state.shown];
  const texts: string[] = [];
  const read = async (tool: string, args: object): Promise<void> => {
    const notes = resultOf<ResultOf<'hook_briefing'>>(
      await client.call({ tool, args, project, caller: 'person' }, { repository }),
    );
    shown.push(...notes.keys);
    if (notes.text) texts.push(notes.text);
  };

  const briefs = features.includes('briefing') && !state.briefed;
  if (briefs) await read('hook_briefing', {});
  const prompt = name === EVENTS.recall ? edgesOf(textOf(event.prompt).trim()) : '';
  if (features.includes('recall') && prompt) {
    const recalling = read('hook_recall', { prompt, shown });
    // A briefing that is in hand must not be lost to an embedder that is still loading.
    const patience = sleep(Math.max(0, RECALL_UNTIL_MS - performance.now()));
    await (texts.length > 0 ? Promise.race([recalling.catch(() => {}), patience]) : recalling);
  }
  conversation.update({ briefed: state.briefed || briefs, shown });
  return texts.join('\n');
}

function remind(event: HookEvent, conversation: Conversation): string {
  const { reminded, remindedAt } = conversation.state;
  if (event.stop_hook_active || reminded || !textOf(event.transcript_path)) return '';
  const work = unsavedWork(textOf(event.transcript_path), remindedAt);
  if (!isSubstantial(work)) return '';
  conversation.update({ reminded: true, remindedAt: work.end });
  return REMINDER;
}

function projectFor(
  event: HookEvent,
  conversation: Conversation,
  { home }: Config,
): Request['project'] {
  const cwd = textOf(event.cwd) || process.cwd();
  const key = JSON.stringify([folderOf(process.env, cwd), process.env.MEMORA_PROJECT]);
  const { place } = conversation.state;
  if (place?.key === key && event.hook_event_name !== EVENTS.briefing) return place.project;
  const project = projectOf(home, process.env, cwd, GIT_MS.hook);
  conversation.update({ place: { key, project } });
  return project;
}

function edgesOf(prompt: string): string {
  if (prompt.length <= 2 * PROMPT_EDGE_CHARS) return prompt;
  return `${prompt.slice(0, PROMPT_EDGE_CHARS)}\n\n${prompt.slice(-PROMPT_EDGE_CHARS)}`;
}
