/** `memora projects`. Each change ends with the command that takes it back. */
import type { ArgumentsOf, OperationName, ResultOf } from '../../src/lib/protocol/operations';
import { resultOf } from '../../src/lib/shared/calls';
import type { Failure } from '../../src/lib/shared/errors';
import { count } from '../../src/lib/shared/format';
import { withHub } from '../client';
import { openHome, readConfig } from '../config';
import { projectOf } from '../project';
import { plainLine, type Flags } from '../terminal';

const USAGE = 'Usage: memora projects [rename OLD NEW | merge FROM INTO | split [NAME]] [--json]';

export async function projects([action = 'list', ...names]: string[], flags: Flags): Promise<void> {
  const config = readConfig();
  openHome(config);
  const here = projectOf(config.home);
  const run = async <Name extends OperationName>(
    tool: Name,
    args: ArgumentsOf<Name>,
    describe: (result: ResultOf<Name>) => string[],
  ): Promise<void> => {
    const project = tool === 'projects_list' ? here : '*';
    const outcome = await withHub(config, (client) =>
      client.call({ tool, args, project, caller: 'person', agent: 'cli' }),
    );
    if (flags.json) {
      if ('failure' in outcome) process.exitCode = 1;
      return console.log(JSON.stringify('failure' in outcome ? outcome.failure : outcome.result));
    }
    if ('failure' in outcome) throw new Error(inWords(outcome.failure));
    console.log(describe(resultOf(outcome)).map(plainLine).join('\n'));
  };

  const [first = '', second = ''] = names;
  switch (`${action} ${names.length}`) {
    case 'list 0':
      return run('projects_list', {}, describeList);
    case 'rename 2':
      return run('projects_rename', { from: first, to: second }, ({ from, to }) => [
        `Renamed ${from} to ${to}. The old name still leads to it.`,
        `To undo: memora projects rename ${to} ${from}`,
      ]);
    case 'merge 2':
      return run('projects_merge', { from: first, into: second }, ({ from, into }) => [
        `Merged ${from} into ${into}. Its name and its checkouts lead there now.`,
        `To undo: memora projects split ${from}`,
      ]);
    case 'split 1':
      return run('projects_split', { name: first }, (split) =>
        describeSplit(split, `Took ${split.project} out of ${split.from}, with its memories.`),
      );
    case 'split 0':
      if (typeof here === 'string') throw new Error('MEMORA_PROJECT names the project. Unset it.');
      return run('projects_split_checkout', { checkout: here }, (split) =>
        describeSplit(
          split,
          `This folder has the new project ${split.project}. The memories stay in ${split.from}.`,
        ),
      );
    default:
      throw new Error(`"${[action, ...names].join(' ')}" is not understood.\n${USAGE}`);
  }
}

/** Without the argument's name, which the person never typed. */
function inWords({ message }: Failure): string {
  return message.replace(/^\w+: (must be)?/, (_, rule) => (rule ? 'A name must be' : ''));
}

function describeList({ here, projects }: ResultOf<'projects_list'>): string[] {
  const lines = projects.flatMap(({ name, memories, remotes, folders, formerly, merged }) => [
    `${name === here ? '*' : ' '} ${name}: ${count(memories, 'memory', 'memories')}`,
    ...Object.entries({ remote: remotes, folder: folders, formerly, merged }).flatMap(
      ([label, values]) => values.map((value) => `    ${label.padEnd(9)} ${value}`),
    ),
  ]);
  if (projects.some(({ name }) => name === here)) return lines;
  return [...lines, `Nothing is stored from this folder yet. Its project will be ${here}.`];
}

function describeSplit(
  { project, from, replaced }: ResultOf<'projects_split'>,
  headline: string,
): string[] {
  return [
    headline,
    ...replaced.map(({ id, by }) => `#${id} stays replaced by #${by} of the other project.`),
    ...(replaced.length > 0 ? ['The app’s Timeline can undo each of those decisions.'] : []),
    `To undo: memora projects merge ${project} ${from}`,
  ];
}
