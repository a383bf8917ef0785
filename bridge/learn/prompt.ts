/** The MCP prompt `learn`. It never reads transcripts, since nobody is there to consent. */
import type { Request } from '../../src/lib/shared/calls';
import type { HubClient } from '../client';
import { folderOf } from '../project';
import { gitIn, type Git } from '../repository/git';
import { gather, LIMITS } from './gather';
import { readKept, seenIn } from './kept';
import { toLearnFrom } from './wording';

export async function learnPrompt(
  home: string,
  client: HubClient,
  place: Request['project'],
  folder = folderOf(process.env, process.cwd()),
): Promise<string> {
  const waiting = await client.command('takeSuggestions', { place, limit: LIMITS.usual });
  // What `memora learn` has just picked is what the person has chosen to hand over.
  const arePicked = waiting.some(({ conversation, shownAt }) => !conversation && !shownAt);
  const limit = LIMITS.usual - waiting.length;
  if (arePicked || limit === 0) return toLearnFrom(waiting);

  const seen = seenIn(readKept(home), place);
  // Those in hand are worth having where git is missing.
  const git = gitIn(folder);
  const lenient: Git = (...args) => git(...args).catch(() => undefined);
  const asking = { client, place, seen, limit };
  const { project, passages } = await gather(asking, waiting.length > 0 ? lenient : git);
  await client.command('suggest', { place, project, suggestions: passages, shown: true });
  return toLearnFrom([...waiting, ...passages]);
}
