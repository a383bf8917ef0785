/** npx tsx training/intents/train.ts [--errors] [--measure] */
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { FUNCTIONS } from '../../src/lib/features/chat/functions';
import { callOf } from '../../src/lib/features/chat/intents';
import { matchRequest, SURE } from '../../src/lib/features/chat/match';
import { createParser, type Grammar } from '../../src/lib/features/chat/parser';
import { isSameCall } from '../../src/lib/runtime/chat/evaluation';
import { readFolder } from '../classifier/lines';
import { fitGrammar } from './fit';
import { filledFrames } from './frames';
import { unmarked } from './marks';
import { DATA } from './notation';
import { vocabularyOf } from './vocabulary';

const OUT = join(import.meta.dirname, '../../src/lib/features/chat/intents.weights.json');
const FOCUS = 1;

const { validation } = readFolder(DATA);
if (!process.argv.includes('--measure')) {
  const requests = [...filledFrames('en', 2.8), ...filledFrames('de', 2.2)];
  const grammar = fitGrammar(requests, vocabularyOf());
  writeFileSync(OUT, `${JSON.stringify(grammar)}\n`);
  console.log(`Trained on ${requests.length} requests.`);
}

const parse = createParser(JSON.parse(readFileSync(OUT, 'utf8')) as Grammar);
const rows = [0.4, SURE, 0.75, 0.9].map((gate) => {
  const row = { gate, right: 0, asked: 0, 'wrong read': 0, 'wrong change': 0, unasked: 0 };
  for (const line of validation) {
    const { intent, text, slots } = unmarked(line.label, line.text);
    const spans = Object.fromEntries(slots.map((slot) => [slot.name, slot]));
    const wanted = callOf(text, { intent, spans }, FOCUS)!;
    const { call, choices = [] } = matchRequest(parse, text, FOCUS, gate);
    const miss = FUNCTIONS[wanted.function].changes ? 'wrong change' : 'unasked';
    const read = choices.length > 0 ? 'asked' : 'wrong read';
    const outcome = isSameCall(wanted, call)
      ? 'right'
      : FUNCTIONS[call.function].changes
        ? miss
        : read;
    row[outcome]++;
    if (outcome === 'right' || gate !== SURE || !process.argv.includes('--errors')) continue;
    const [{ intent: got, probability }] = parse(text) as [ReturnType<typeof parse>[number]];
    console.log(
      `${outcome} | ${text} | ${got} ${probability.toFixed(2)}`,
      JSON.stringify(call.arguments),
    );
  }
  return row;
});
console.log(`${validation.length} held-out requests, by the gate for a change:`);
console.table(rows);
