/** `memora search`, `add`, `show` and `pin`. With `--json` they print the tool's result or its error. */
import { text } from 'node:stream/consumers';
import { MemoraError, toFailure } from '../../src/lib/shared/errors';
import { withHub } from '../client';
import { openHome, readConfig } from '../config';
import { nameOf, projectOf } from '../project';
import { repositoryOf } from '../repository/caller';
import { plain, plainLine, type Flags } from '../terminal';
import { preview } from '../../src/lib/shared/preview';
import { describeDrift } from '../../src/lib/shared/repository';
import { resultOf } from '../../src/lib/shared/calls';
import type { ArgumentsOf, OperationName, ResultOf } from '../../src/lib/protocol/operations';

type Decision = ResultOf<'memory_absorb'>['decisions'][number];
type Shown = ResultOf<'memory_get'>['memory'];

/** The tools' arguments, by their names in the usage. */
const AS_TYPED = new Map([
  ['facts[0]', 'TEXT'],
  ['query', 'QUERY'],
  ['memory_id', 'ID'],
  ['limit', '--limit'],
  ['kind', '--kind'],
  ['problem', '--problem'],
  ['project', '--project'],
]);

export function search(words: string[], flags: Flags): Promise<void> {
  const { limit, kind, project } = flags;
  const args = { query: words.join(' '), limit, kind, project };
  return run('memory_hybrid_search', args, flags, ({ results }, project) => {
    if (results.length === 0)
      return [
        `Nothing found in ${project}.${project === '*' ? '' : ' --project "*" searches all projects.'}`,
      ];
    const width = Math.max(...results.map(({ memory }) => String(memory.id).length));
    return results.map(({ memory }) => {
      const marks = [...(memory.project === project ? [] : [memory.project]), ...marksOf(memory)];
      const line = `#${String(memory.id).padEnd(width)}  ${memory.created_at!.slice(0, 10)}  ${memory.content_preview}`;
      return plainLine(marks.length > 0 ? `${line}  [${marks.join('; ')}]` : line);
    });
  });
}

export async function add(words: string[], flags: Flags): Promise<void> {
  const fact = words.join(' ') === '-' ? await text(process.stdin) : words.join(' ');
  const { kind, problem, project } = flags;
  const args = { facts: [fact], kind, problem, tags: flags.tags || undefined, project };
  return run('memory_absorb', args, flags, ({ decisions: [decision], warnings }, project) => [
    describeDecision(decision!, project),
    ...(decision!.retired ?? []).map(({ id, text }) =>
      plainLine(`No longer true in #${id}: ${text}`),
    ),
    ...(decision!.suspects ?? []).map(({ id, text }) =>
      plainLine(`May be outdated in #${id}: ${text}`),
    ),
    ...settling(decision!),
    ...(decision!.doubts ?? []).map(({ id, suspected, preview }) =>
      plainLine(`Possible ${suspected} of #${id}, to settle under Review in the app: ${preview}`),
    ),
    ...(warnings ? [`Redacted: ${warnings.secrets_redacted.join(', ')}.`] : []),
  ]);
}

export function show(id: string, flags: Flags): Promise<void> {
  return run('memory_get', { memory_id: id, follow: 'all' }, flags, ({ memory }) => {
    const links = memory.related?.filter(({ score }) => score === 1) ?? [];
    const fields = {
      Kind: memory.kind,
      Tags: memory.tags?.join(', '),
      Note: marksOf(memory).join('; '),
      Links: links.map((link) => `${link.edge_type} #${link.id}`).join(', '),
      Metadata: memory.metadata && JSON.stringify(memory.metadata),
    };
    const by = memory.agent ? ` by ${memory.agent}` : '';
    return [
      plainLine(`#${memory.id} in ${memory.project}, written ${memory.created_at} UTC${by}`),
      ...Object.entries(fields).flatMap(([label, value]) =>
        value ? [plainLine(`${label.padEnd(9)} ${value}`)] : [],
      ),
      '',
      plain(memory.content!),
      ...(memory.outdated ?? []).map(({ text, replaced_by }) =>
        plainLine(`Outdated by #${replaced_by}: ${text}`),
      ),
    ];
  });
}

export function pin(id: string, flags: Flags): Promise<void> {
  const args = { memory_id: id, pinned: !flags.remove };
  const describe = ({ memory }: ResultOf<'memory_pin'>): string[] => [
    plainLine(
      `${memory.pinned ? 'Pinned' : 'Unpinned'} #${memory.id}: ${preview(memory.content ?? '', 200)}`,
    ),
  ];
  return run('memory_pin', args, flags, describe, 'person');
}

/** The arguments are as typed. The engine reads and checks them. */
async function run<Name extends OperationName>(
  tool: Name,
  args: { [Key in keyof ArgumentsOf<Name>]?: unknown },
  flags: Flags,
  describe: (result: ResultOf<Name>, project: string) => string[],
  caller: 'script' | 'person' = 'script',
): Promise<void> {
  try {
    const config = readConfig();
    openHome(config);
    const project = projectOf(config.home);
    const outcome = await withHub(config, (client) =>
      client.call(
        { tool, args, project, caller, agent: 'cli' },
        { repository: repositoryOf(config.home, project) },
      ),
    );
    const result = resultOf<ResultOf<Name>>(outcome);
    const here = ('result' in outcome && outcome.project) || nameOf(project);
    // As when `head` has read enough.
    process.stdout.on('error', () => process.exit(0));
    if (flags.json) return console.log(JSON.stringify(result));
    console.log(describe(result, String(flags.project ?? here).toLowerCase()).join('\n'));
    const { warning } = result as { warning?: string };
    if (warning) console.error(warning);
  } catch (error) {
    if (!(error instanceof MemoraError)) throw error;
    const message = error.message.replace(/^\S+(?=:)/, (name) => AS_TYPED.get(name) ?? name);
    if (!flags.json) throw new Error(message, { cause: error });
    console.log(JSON.stringify(toFailure(error)));
    process.exitCode = 1;
  }
}

function describeDecision(decision: Decision, project: string): string {
  const { action, memory_id, reason } = decision;
  const other = decision.target_id ?? decision.match_id;
  if (action === 'skipped')
    return other ? `Known already as #${other}. Nothing was added.` : `Not added: ${reason}.`;
  const relation = { superseded: 'replaces', contradicted: 'contradicts', linked: 'is linked to' }[
    action
  ];
  return `Added #${memory_id} to ${project}.${relation ? ` It ${relation} #${other}.` : ''}`;
}

function settling({ suspects, memory_id, match_id }: Decision): string[] {
  if (!suspects) return [];
  const args = {
    memory_id: memory_id ?? match_id,
    outdated: [...new Set(suspects.map(({ id }) => id))],
  };
  return [`To retire those: memora call memory_review '${JSON.stringify(args)}'`];
}

function marksOf(memory: Shown): string[] {
  const named = (label: string, ids: number[] | undefined): string[] =>
    ids ? [`${label} ${ids.map((id) => `#${id}`).join(', ')}`] : [];
  return [
    ...(memory.pinned ? ['pinned'] : []),
    ...named('replaced by', memory.superseded_by),
    ...named(
      'contradicted by',
      memory.contradicted_by?.map(({ id }) => id),
    ),
    ...named(
      'possibly replaced by',
      memory.possibly_replaced_by?.map(({ id }) => id),
    ),
    ...(memory.branch ? [`from the branch ${memory.branch}`] : []),
    ...(memory.replaced_on_branch ?? []).map(({ id, branch }) => `replaced by #${id} on ${branch}`),
    ...(memory.drift ?? []).map(describeDrift),
    ...(memory.trashed_at ? ['in the trash'] : []),
  ];
}
