import { messageOf, toFailure } from '../../src/lib/shared/errors';
import { bytes, count, words } from '../../src/lib/shared/format';
import { LIFETIME_MS, type Suggestion } from '../../src/lib/shared/suggestions';
import { DAY_MS } from '../../src/lib/shared/time';
import { withHub } from '../client';
import { openHome, readConfig } from '../config';
import { MAX_COMMITS } from '../learn/commits';
import { gather, LIMITS, type Gathered } from '../learn/gather';
import { readKept, seenIn } from '../learn/kept';
import { folderOf, projectOf } from '../project';
import { gitIn, type Git } from '../repository/git';
import { confirm, plain, type Flags } from '../terminal';
import { findTranscripts, type Transcripts } from '../transcripts/find';
import { withProgress } from '../transfer/progress';

const CONSENT =
  'Also read your Claude Code and Codex conversations about this repository? Only the passages that are picked are kept, redacted and on this machine.';

const NEXT =
  `They wait for ${LIFETIME_MS / DAY_MS} days, and are not recalled until they are made into notes. ` +
  'To have your agent do that, give it the MCP prompt `learn` (in Claude Code: /mcp__memora__learn). Or go through them under Review in `memora open`.';

export async function learn(flags: Flags): Promise<void> {
  // As when `head` has read enough.
  process.stdout.on('error', () => process.exit());
  try {
    await (flags.forget ? forget(flags) : find(flags));
  } catch (error) {
    if (!flags.json) throw error;
    console.log(JSON.stringify(toFailure(error)));
    process.exitCode = 1;
  }
}

/** Set-up calls this. It asks in a terminal, and otherwise only names the command. */
export async function offerToLearn(asks: boolean): Promise<void> {
  const git = gitIn(folderOf(process.env, process.cwd()));
  const question = '\nLook for lessons in this repository’s history now?';
  if (asks && (await hasCommits(git).catch(() => false)) && (await confirm(question)))
    return find({}).catch((error: unknown) => console.error(messageOf(error)));
  console.log('\nIn a repository, `memora learn` finds the lessons in its history.');
}

const hasCommits = async (git: Git): Promise<boolean> =>
  (await git(['rev-parse', '--verify', '--quiet', 'HEAD'])) !== undefined;

async function find(flags: Flags): Promise<void> {
  const limit = limitOf(flags);
  const config = readConfig();
  openHome(config);
  const folder = folderOf(process.env, process.cwd());
  const git = gitIn(folder);
  const transcripts = await withConsent(flags, () => findTranscripts(git, folder));
  if (!transcripts && (await git(['rev-parse', '--git-dir'])) === undefined) {
    throw new Error(
      `${folder} is in no git repository, so there is no history to read. --transcripts reads the conversations that were held there.`,
    );
  }

  const place = projectOf(config.home);
  const dryRun = flags['dry-run'] === true;
  const gathered = await withHub(config, async (client) => {
    const asking = { client, place, limit, seen: seenIn(readKept(config.home), place) };
    const found = await withProgress('Reading conversations', (onProgress) =>
      gather(asking, git, transcripts, onProgress),
    );
    // Where no terminal shows them, an agent most likely reads them.
    const keeping = { place, project: found.project, shown: !process.stdout.isTTY };
    if (!dryRun) await client.command('suggest', { ...keeping, suggestions: found.passages });
    return found;
  });
  console.log(flags.json ? asJson(gathered, dryRun) : plain(asText(gathered, limit, dryRun)));
}

function limitOf({ limit = String(LIMITS.usual) }: Flags): number {
  const value = /^\d+$/.test(String(limit)) ? Number(limit) : 0;
  if (value >= 1 && value <= LIMITS.most) return value;
  throw new Error(`--limit must be a whole number from 1 to ${LIMITS.most}, but is "${limit}".`);
}

async function withConsent(
  flags: Flags,
  look: () => Promise<Transcripts>,
): Promise<Transcripts | undefined> {
  if (flags.transcripts && flags['no-transcripts'])
    throw new Error('Give either --transcripts or --no-transcripts.');
  if (flags.transcripts) return look();
  const canAsk = process.stdin.isTTY && process.stdout.isTTY && !flags.json;
  if (flags['no-transcripts'] || !canAsk) return undefined;
  const found = await look();
  return found.paths.length === 0 || (await confirm(CONSENT, false)) ? found : undefined;
}

async function forget(flags: Flags): Promise<void> {
  const other = Object.keys(flags).find((flag) => flag !== 'forget' && flag !== 'json');
  if (other) throw new Error(`--forget only erases, and cannot go with --${other}.`);
  const config = readConfig();
  openHome(config);
  const place = projectOf(config.home);
  const erased = await withHub(config, (client) => client.command('dismissSuggestions', { place }));
  console.log(flags.json ? JSON.stringify({ erased }) : `Erased ${count(erased, 'suggestion')}.`);
}

function asJson({ passages, commits, transcripts }: Gathered, dryRun: boolean): string {
  return JSON.stringify({
    passages: passages.map(({ kind, source, at, text, context }) => {
      return { kind, source, date: new Date(at).toISOString(), text, context };
    }),
    commits,
    transcripts,
    ...(dryRun && { dry_run: true }),
  });
}

function describe({ kind, source, text, context }: Suggestion, place: number): string {
  const lines = [
    `${place + 1}. ${words(kind)}, ${source}`,
    ...text.split('\n'),
    ...(context ? [`${kind === 'revert' ? 'It undid' : 'In answer to'}: ${context}`] : []),
  ];
  return `${lines.join('\n').replaceAll('\n', '\n    ')}\n`;
}

function asText({ passages, commits, transcripts }: Gathered, limit: number, dry: boolean): string {
  const history = `${commits === MAX_COMMITS ? 'the last ' : ''}${count(commits, 'commit')}`;
  const talks =
    transcripts &&
    ` and ${count(transcripts.conversations, 'conversation')} (${bytes(transcripts.bytes)})`;
  return [
    ...passages.map(describe),
    `Found ${count(passages.length, 'new passage')} in ${history}${talks ?? ''}.` +
      (passages.length === limit && !dry ? ' Running it again gives the next ones.' : ''),
    ...(transcripts
      ? passedOver(transcripts)
      : ['Conversations are read only with --transcripts.']),
    ...(dry ? ['This was a dry run. Nothing was kept.'] : passages.length > 0 ? [NEXT] : []),
  ].join('\n');
}

function passedOver(tally: NonNullable<Gathered['transcripts']>): string[] {
  const parts = [
    tally.unknown && `${count(tally.unknown, 'record')} of an unknown shape`,
    tally.broken && count(tally.broken, 'broken line'),
    tally.oversized && `${count(tally.oversized, 'line')} of over 16 MB`,
    tally.compressed && `${count(tally.compressed, 'compressed file')} of Codex`,
  ].filter(Boolean);
  return [
    ...(parts.length > 0 ? [`Passed over: ${parts.join(', ')}.`] : []),
    ...tally.unreadable.map((problem) => `Not read: ${problem}`),
  ];
}
