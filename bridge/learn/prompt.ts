/** The MCP prompt `learn`. It never reads transcripts, since nobody is there to consent. */
import type { Request } from '../../src/lib/shared/calls';
import type { HubClient } from '../client';
import { folderOf } from '../project';
import { gitIn } from '../repository/git';
import { gather, LIMITS } from './gather';
import { readKept, seenIn } from './kept';
import { toLearnFrom } from './wording';

export async function learnPrompt(
  home: string,
  client: HubClient,
  place: Request['project'],
): Promise<string> {
  const limit = LIMITS.usual;
  const waiting = await client.command('takeSuggestions', { place, limit });
  if (waiting.length > 0) return toLearnFrom(waiting);

  const seen = seenIn(readKept(home), place);
  const git = gitIn(folderOf(process.env, process.cwd()));
  const { project, passages } = await gather({ client, place, seen, limit }, git);
  await client.command('suggest', { place, project, suggestions: passages, shown: true });
  return toLearnFrom(passages);
}
