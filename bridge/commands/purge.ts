/** `memora purge`, and the purges that `memora doctor` offers. */
import type { ArgumentsOf, OperationName, ResultOf } from '../../src/lib/protocol/operations';
import { resultOf } from '../../src/lib/shared/calls';
import { withHub, type HubClient } from '../client';
import { readConfig, type Config } from '../config';
import { confirm, plainLine, type Flags } from '../terminal';

type Preview = ResultOf<'app_purge_preview'>;

/** Without `--yes` it shows the memory and asks first, which takes a terminal. */
export async function purge(id: string, flags: Flags): Promise<void> {
  if (!flags.yes && !process.stdin.isTTY) {
    throw new Error(
      'A purge cannot be undone, and there is no terminal to ask in. Nothing was erased. Run it in a terminal, or add --yes.',
    );
  }
  await withHub(readConfig(), (client) => purgeOne(client, id, flags));
}

export async function storedSecrets(config: Config): Promise<ResultOf<'app_secrets'>['secrets']> {
  return (await withHub(config, (client) => ask(client, 'app_secrets', {}))).secrets;
}

/** Asks for each of these memories whether to purge it. */
export function offerPurges(config: Config, ids: number[]): Promise<void> {
  return withHub(config, async (client) => {
    const gone = new Set<number>();
    for (const id of ids) {
      if (gone.has(id)) continue;
      console.log();
      if (!(await purgeOne(client, id, {}))) continue;
      // A purge takes duplicates and other versions of a document along.
      const { secrets } = await ask(client, 'app_secrets', {});
      for (const other of ids) if (!secrets.some((left) => left.id === other)) gone.add(other);
    }
  });
}

/** Whether it was erased. */
async function purgeOne(client: HubClient, id: string | number, flags: Flags): Promise<boolean> {
  const memory = await ask(client, 'app_purge_preview', { memory_id: id });
  const kept = memory.document?.kept ?? [];
  let all_versions = Boolean(flags['all-versions']);
  if (!flags.yes) console.log(`#${memory.id}: ${plainLine(memory.preview)}`);
  for (const line of whatGoes(memory, all_versions)) console.log(plainLine(line));
  if (!flags.yes) {
    if (!all_versions && kept.length > 0) {
      const others = kept.map(({ version }) => version).join(', ');
      all_versions = await confirm(`Erase its other versions (${others}) too?`, false);
    }
    if (!(await confirm('Erase this for good? It cannot be undone.', false))) {
      console.log('Nothing was erased.');
      return false;
    }
  }

  await ask(client, 'memory_purge', { memory_id: memory.id, all_versions });
  const { remains } = await client.command('settled');
  console.log(
    `Purged #${memory.id}. A browser that is closed now erases it when it next opens Memora.`,
  );
  if (remains.length > 0) {
    process.exitCode = 1;
    console.log(
      `Its text may still be in ${remains.join(' and ')}, where Memora keeps what is left of lost memories. \`memora doctor --accept-loss\` deletes that.`,
    );
  }
  const left = all_versions ? [] : [...memory.chain, ...kept.map((version) => version.id)];
  if (left.length > 0)
    console.log(`Other versions remain, and may say the same: #${left.join(', #')}.`);
  if (!all_versions && kept[0])
    console.log(`\`memora purge ${kept[0].id} --all-versions\` erases them all.`);
  return true;
}

function* whatGoes({ id, document, duplicate_of }: Preview, all: boolean): Generator<string> {
  if (document) {
    const which = all ? 'All versions' : `Version ${document.erased.join(', ')}`;
    yield `${which} of the document ${JSON.stringify(document.key)} will go, with all fragments.`;
  }
  if (duplicate_of)
    yield `#${id} is a duplicate of #${duplicate_of}. #${duplicate_of} stays unless you purge it too.`;
}

/** The arguments are as typed. The engine reads and checks them. */
async function ask<Name extends OperationName>(
  client: HubClient,
  tool: Name,
  args: { [Key in keyof ArgumentsOf<Name>]?: unknown },
): Promise<ResultOf<Name>> {
  return resultOf(await client.call({ tool, args, project: '*', caller: 'person', agent: 'cli' }));
}
