/**
 * npx tsx training/warnings/false-alarms.ts REPOSITORY…: stores the bullet points of each one's rule
 * file, and offers its latest commits as plans and as edits. They passed review, so nearly every
 * warning is a false one.
 */
import { execFileSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { ruleLines } from '../../bench/eval/rules';
import type { Notes } from '../../src/lib/features/recall/notes';
import { resultOf } from '../../src/lib/shared/calls';
import { loadEmbedder } from './embedder';
import { storeOf } from './store';

const COMMITS = 25;
const FILES_PER_COMMIT = 4;
const MESSAGE_CHARS = 800;

const embedder = await loadEmbedder();
const totals = { rules: 0, plans: 0, 'plans sent back': 0, edits: 0, 'edits stopped': 0 };
for (const repository of process.argv.slice(2)) {
  const git = (...args: string[]): string =>
    execFileSync('git', ['-C', repository, ...args], { encoding: 'utf8', maxBuffer: 2 ** 28 });
  const files = git('ls-tree', '--name-only', 'HEAD', 'AGENTS.md', 'CLAUDE.md').match(/.+/g) ?? [];
  const rules = [...new Set(files.flatMap((file) => ruleLines(git('show', `HEAD:${file}`))))];
  const memora = await storeOf(rules, embedder, { rule_file: 'AGENTS.md' });
  totals.rules += rules.length;

  const warns = async (tool: string, args: object, what: string): Promise<number> => {
    const request = { id: randomUUID(), tool, args, project: 'demo', caller: 'person' } as const;
    const { text } = resultOf<Notes>(await memora.call(request));
    if (text) console.log(`${what}\n${text.split('\n').slice(2, -1).join('\n')}\n`);
    return Number(text !== '');
  };
  for (const commit of git('rev-list', '--no-merges', `-${COMMITS}`, 'HEAD').match(/.+/g)!) {
    const plan = git('show', '-s', '--format=%B', commit).slice(0, MESSAGE_CHARS);
    totals.plans += 1;
    totals['plans sent back'] += await warns('hook_plan', { plan }, `Plan ${commit}`);
    const [, ...patches] = git('show', '--format=', '-U0', commit).split(/^\+\+\+ b\//m);
    for (const patch of patches.slice(0, FILES_PER_COMMIT)) {
      const path = patch.slice(0, patch.indexOf('\n'));
      const edit = (patch.match(/(?<=^\+).*/gm) ?? []).join('\n');
      totals.edits += 1;
      const what = `Edit ${commit} ${path}`;
      totals['edits stopped'] += await warns('hook_file', { paths: [path], edit }, what);
    }
  }
}
console.table(totals);
