/** What the hooks call: corrections are noticed at a prompt, and reverts at a stop, where both are shown. */
import { clipped, type Passage } from '../../src/lib/shared/suggestions';
import type { Request } from '../../src/lib/shared/calls';
import type { HubClient } from '../client';
import { gitIn } from '../repository/git';
import { lastExchange } from '../transcripts/read';
import { typed } from '../transcripts/turn';
import { recentReverts } from './commits';
import { readKept, seenIn, waitingIn } from './kept';
import { Shortlist } from './shortlist';
import { atStop } from './wording';

/** A conversation, as a hook has it. The hub and the project are got only when there is work for them. */
export interface Scene {
  config: { home: string };
  event: { session: string; transcript: string };
  readonly hub: HubClient;
  readonly project: Request['project'];
}

/** With their contexts, these fit what a client takes from a hook. */
const PER_STOP = 5;

async function suggest(scene: Scene, passages: Passage[]): Promise<void> {
  if (passages.length === 0) return;
  const { hub: client, project: place } = scene;
  // A prompt is seldom a correction, so only the hub checks whether it is new.
  const seen = passages.length > 1 ? seenIn(readKept(scene.config.home), place) : [];
  const list = new Shortlist({ client, place, seen, limit: PER_STOP });
  for (const passage of passages) await list.add(passage);
  await list.finish();
  if (list.best.length === 0) return;
  const where = { place, project: list.project, conversation: scene.event.session };
  await client.command('suggest', { ...where, suggestions: list.best });
}

export async function capturePrompt(scene: Scene, prompt: string): Promise<void> {
  const { session, transcript } = scene.event;
  const text = typed(prompt);
  if (!text) return;
  // The client may keep no transcript, or not have begun it.
  const exchange = await lastExchange(transcript, text).catch(() => ({}));
  const passage = { from: 'prompt', ref: session, at: Date.now(), text: clipped(text) } as const;
  await suggest(scene, [{ ...passage, ...exchange }]);
}

export async function captureReverts(scene: Scene, root: string): Promise<void> {
  await suggest(scene, await recentReverts(gitIn(root)));
}

/** Empty if this conversation has none that its agent has not seen. */
export async function dueSuggestions(scene: Scene): Promise<string> {
  const conversation = scene.event.session;
  const kept = readKept(scene.config.home);
  const due = kept.waiting.filter((one) => one.conversation === conversation && !one.shownAt);
  if (due.length === 0 || waitingIn({ ...kept, waiting: due }, scene.project).length === 0)
    return '';
  const asked = { place: scene.project, conversation, limit: PER_STOP };
  const taken = await scene.hub.command('takeSuggestions', asked);
  return taken.length > 0 ? atStop(taken) : '';
}
