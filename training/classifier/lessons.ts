/** npx tsx training/classifier/lessons.ts CLONES. training/README.md says what that folder holds. */
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { proseOf } from '../../src/lib/features/suggestions/prose';
import { fit } from './fit';
import { readFolder, type Example } from './lines';
import { calibrated, report } from './measure';

const DATA = 'training/data/lessons';
const OUT = 'src/lib/features/suggestions/lessons.weights.json';
const HELD_OUT = ['charmbracelet/crush', 'getzep/graphiti', 'restic/restic'];

const [clones] = process.argv.slice(2);
if (!clones) throw new Error('Give the folder that holds the clones, each as OWNER/NAME.');

type Labelled = Record<string, Record<string, string>>;
const labelled = JSON.parse(readFileSync(join(DATA, 'commits.json'), 'utf8')) as Labelled;

function commitsOf(repository: string): Example[] {
  return Object.entries(labelled[repository]!).flatMap(([label, hashes]) => {
    const log = ['log', '--no-walk', '-z', '--format=%B', ...hashes.split(' '), '--'];
    const cwd = join(clones!, repository);
    const messages = hashes ? execFileSync('git', log, { cwd, encoding: 'utf8' }) : '';
    return messages
      .split('\0')
      .flatMap((text) => (text ? { label, text: proseOf(text, 'commit') } : []));
  });
}

const others = Object.keys(labelled).filter((repository) => !HELD_OUT.includes(repository));
const training = [...readFolder(DATA).training, ...others.flatMap(commitsOf)];
const validation = HELD_OUT.flatMap(commitsOf);
const weights = calibrated(fit(training, { size: 8_000 }), validation);
writeFileSync(OUT, `${JSON.stringify(weights)}\n`);
console.log(`Trained on ${training.length} messages, and wrote ${OUT}.`);
report(weights, validation);
