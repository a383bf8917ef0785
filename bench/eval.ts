/** `npm run eval -- FILE… [--rerank] [--settle] [--embedder NAME]`: measures the real product, through an MCP client and a browser. */
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { messageOf } from '../src/lib/shared/errors';
import { evaluateClaims, type Claim } from './eval/claims';
import { evaluateNotes, type Notes } from './eval/notes';
import { evaluateRules, ruleLines } from './eval/rules';
import { readNotesFile } from './eval/training-files';
import { readRecords } from './eval/data';
import { evaluateLocomo } from './eval/locomo';
import { evaluatePairs, type LabelledPair } from './eval/pairs';
import { evaluateRecall } from './eval/recall';
import { evaluateStory, type Story } from './eval/story';
import { evaluateWarnings, type Attempts } from './eval/warnings';
import { Home, type Agent } from './home';

type Evaluation = (agent: Agent, home: Home) => Promise<Record<string, number>>;

/** Tells the kind of a file by its ending and its first record. `docs/quality.md` describes them. */
function evaluationOf(
  path: string,
  { rerank, settle }: Record<'rerank' | 'settle', boolean>,
): Evaluation {
  if (path.endsWith('.md'))
    return (agent) => evaluateRules(agent, ruleLines(readFileSync(path, 'utf8')));
  if (path.endsWith('.txt'))
    return (agent) => evaluateNotes(agent, readNotesFile(path), { settle });
  const records = readRecords<object>(path);
  const first: object = records.flat()[0] ?? {};
  if ('notes' in first) {
    return async (agent, home) => ({
      ...(await evaluateNotes(agent, first as Notes, { settle, project: 'notes' })),
      ...('attempts' in first &&
        (await evaluateWarnings(home, first as object as Attempts, 'notes'))),
    });
  }
  if ('claim' in first) return (agent) => evaluateClaims(agent, records as Claim[]);
  if ('facts' in first) return (agent) => evaluateStory(agent, first as Story);
  if ('turns' in first) return (agent) => evaluateLocomo(agent, path, { rerank });
  if ('query' in first) return (agent) => evaluateRecall(agent, path, { rerank });
  if (!('fact' in first))
    throw new Error(
      `${path} holds no notes, pairs, claims, story, queries or conversations. See docs/quality.md.`,
    );
  return async (agent) => {
    const { matrix, figures } = await evaluatePairs(agent, records as LabelledPair[]);
    console.log('Rows are labels, columns what absorb did.');
    console.table(matrix);
    return figures;
  };
}

try {
  const { positionals, values } = parseArgs({
    allowPositionals: true,
    options: {
      rerank: { type: 'boolean', default: false },
      settle: { type: 'boolean', default: false },
      embedder: { type: 'string' },
    },
  });
  if (positionals.length === 0)
    throw new Error('Usage: npm run eval -- FILE… [--rerank] [--settle] [--embedder NAME]');
  for (const file of positionals) {
    const evaluate = evaluationOf(resolve(process.env.INIT_CWD ?? '.', file), values);
    const home = await Home.create();
    try {
      if (values.embedder) await home.configure('embedder', values.embedder);
      const agent = await home.agent();
      await agent.settle();
      console.log(`\n${file}`);
      for (const [name, value] of Object.entries(await evaluate(agent, home)))
        console.log(`  ${name.padEnd(28)} ${value}`);
    } finally {
      await home.remove();
    }
  }
} catch (error) {
  console.error(messageOf(error));
  process.exitCode = 1;
}
