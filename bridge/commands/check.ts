import { resultOf } from '../../src/lib/shared/calls';
import { describeFinding, type Check } from '../../src/lib/shared/check';
import { messageOf, toFailure } from '../../src/lib/shared/errors';
import { count } from '../../src/lib/shared/format';
import type { ResultOf } from '../../src/lib/protocol/operations';
import { withHub } from '../client';
import { openHome, readConfig } from '../config';
import { projectOf } from '../project';
import { repositoryOf } from '../repository/caller';
import { plainLine } from '../terminal';

/** Exits with 1 on findings, and with 2 if it could not check. */
export async function check(json: boolean): Promise<void> {
  // As when `head` has read enough.
  process.stdout.on('error', () => process.exit());
  try {
    const config = readConfig();
    openHome(config);
    const project = projectOf(config.home);
    const request = {
      tool: 'memory_check',
      args: {},
      project,
      caller: 'script',
      agent: 'cli',
    } as const;
    const repository = repositoryOf(config.home, project);
    const result = resultOf<ResultOf<'memory_check'>>(
      await withHub(config, (client) => client.call(request, { repository })),
    );
    process.exitCode = result.total > 0 ? 1 : 0;
    if (json) return console.log(JSON.stringify(result));
    if (result.folder !== undefined) console.log(describe(result).map(plainLine).join('\n'));
    if (result.warning) console.error(result.warning);
  } catch (error) {
    process.exitCode = 2;
    if (json) console.log(JSON.stringify(toFailure(error)));
    else console.error(`memora: ${messageOf(error)}`);
  }
}

function describe({ findings, total, checked }: Check): string[] {
  const among = `${count(checked.notes, 'note')} and ${count(checked.rule_files, 'rule file')}`;
  return [
    ...findings.flatMap((finding) => [
      ...describeFinding(finding).map((what) => `${finding.location ?? `#${finding.id}`}: ${what}`),
      `    ${finding.preview}`,
    ]),
    total > 0 ? `${count(total, 'finding')} in ${among}.` : `Nothing is out of date in ${among}.`,
    ...(findings.some(({ location }) => !location)
      ? [`To keep a note that still holds: memora call update '{"memory_id":ID,"confirm":true}'`]
      : []),
  ];
}
