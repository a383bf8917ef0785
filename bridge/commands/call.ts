import { text } from 'node:stream/consumers';
import { createInterface } from 'node:readline/promises';
import { invalid, messageOf } from '../../src/lib/shared/errors';
import { withHub } from '../client';
import { openHome, readConfig } from '../config';
import { withFiles } from '../file-access';
import { readFileAccess } from '../installation';
import { projectOf } from '../project';
import { resultOf } from '../../src/lib/shared/calls';
import type { ResultOf } from '../../src/lib/protocol/operations';

/** Prints a tool's result, or its error, as JSON. `-` reads the arguments from stdin. */
export async function call(tool: string, json = '{}'): Promise<void> {
  const config = readConfig();
  let args: unknown;
  try {
    args = JSON.parse(json === '-' ? await text(process.stdin) : json);
  } catch (error) {
    throw invalid('JSON', `${messageOf(error)}. Give one object, as in '{"query":"sessions"}'.`);
  }
  openHome(config);
  const name = tool.startsWith('memory_') ? tool : `memory_${tool}`;
  const outcome = await withHub(config, (client) =>
    withFiles(readFileAccess().get(name), args, (filled) =>
      client.call({
        tool: name,
        args: filled,
        project: projectOf(config.home),
        caller: 'script',
        agent: 'cli',
      }),
    ),
  );
  console.log(
    JSON.stringify(
      'result' in outcome ? outcome.result : outcome.failure,
      null,
      process.stdout.isTTY ? 2 : 0,
    ),
  );
  if ('failure' in outcome) process.exitCode = 1;
}

/** Without `yes` it shows the memory and asks first, which takes a terminal. */
export async function purge(id: string, yes: boolean): Promise<void> {
  if (!yes && !process.stdin.isTTY) {
    throw new Error(
      'A purge cannot be undone, and there is no terminal to ask in. Nothing was erased. Run it in a terminal, or add --yes.',
    );
  }
  await withHub(readConfig(), async (client) => {
    const run = async <T>(tool: string, args: object): Promise<T> =>
      resultOf<T>(await client.call({ tool, args, project: '*', caller: 'person', agent: 'cli' }));

    const { memory } = await run<ResultOf<'memory_get'>>('memory_get', {
      memory_id: id,
      follow: 'all',
    });
    const type = memory.metadata?.type;
    if (type === 'document_root' || type === 'document_fragment') {
      const key = JSON.stringify(memory.metadata?.document_key);
      console.log(`Every version of the document ${key} that holds this text goes with it, whole.`);
    }
    const number = Number(id.replace('#', ''));
    const duplicate =
      memory.id !== number &&
      `#${number} is a duplicate of #${memory.id}. #${memory.id} stays unless you purge it too.`;
    if (duplicate) console.log(duplicate);
    if (!yes) {
      const prompt = createInterface(process.stdin, process.stderr);
      const answer = await prompt.question(
        `${JSON.stringify(memory.content!.slice(0, 300))}\nErase this for good? It cannot be undone. [y/N] `,
      );
      prompt.close();
      if (!/^y/i.test(answer.trim())) return console.log('Nothing was erased.');
    }
    await run('memory_purge', { memory_id: id });
    await client.command('settled');
    console.log(
      `Purged #${id.replace('#', '')}. A browser that is closed now erases it when it next opens Memora.`,
    );
    const versions =
      memory.related?.filter(({ edge_type }) => edge_type.startsWith('supersede')) ?? [];
    if (versions.length > 0) {
      console.log(
        `Other versions remain, and may say the same: ${versions.map((other) => `#${other.id}`).join(', ')}.`,
      );
    }
  });
}
