import { text } from 'node:stream/consumers';
import { invalid, messageOf } from '../../src/lib/shared/errors';
import { withHub } from '../client';
import { openHome, readConfig } from '../config';
import { withFiles } from '../file-access';
import { readFileAccess } from '../installation';
import { projectOf } from '../project';
import { repositoryOf } from '../repository/caller';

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
    withFiles(readFileAccess().get(name), args, (filled) => {
      const project = projectOf(config.home);
      return client.call(
        { tool: name, args: filled, project, caller: 'script', agent: 'cli' },
        { repository: repositoryOf(config.home, project) },
      );
    }),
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
