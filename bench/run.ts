/** `npm run bench -- [SUITE [ITS ARGUMENTS]]`. docs/performance.md describes the suites. */
import { spawnSync } from 'node:child_process';

const SUITES = [
  'speed',
  'availability',
  'rebuild',
  'footprint',
  'scan',
  'documents',
  'app',
  'no-match',
  'sync',
  'hooks',
  'repository',
  'learn',
  'chat',
  'redaction',
];

function run(suite: string, args: string[]): void {
  console.log(`\n# ${suite}`);
  const command = [process.execPath, ...process.execArgv, `bench/${suite}.ts`, ...args];
  if (suite === 'rebuild') command.unshift('scripts/with-release.sh');
  if (spawnSync(command[0]!, command.slice(1), { stdio: 'inherit' }).status !== 0)
    process.exitCode = 1;
}

const args = process.argv.slice(2);
const [first = '-', ...rest] = args;
if (SUITES.includes(first)) run(first, rest);
else if (first.startsWith('-'))
  for (const suite of SUITES) run(suite, suite === 'speed' ? args : []);
else {
  console.error(`There is no suite "${first}". The suites: ${SUITES.join(', ')}.`);
  process.exitCode = 1;
}
