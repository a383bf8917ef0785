import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test as base } from '../support/fixtures';
import { Machine } from './machine';
import { Play } from './play';

/** `start` gives a machine that has a sealed segment, an active file and a filled profile. */
export const test = base.extend<{
  start: (seed: number) => Promise<{ machine: Machine; play: Play }>;
}>({
  start: async ({ home, launch }, use, info) => {
    let [machine, play]: [Machine?, Play?] = [];
    await use(async (seed) => {
      machine = await Machine.start(home, launch, seed);
      play = new Play(machine);
      await play.run('write', 'write', 'write', 'seal', 'write', 'write', 'look');
      return { machine, play };
    });
    if (info.status !== info.expectedStatus) {
      const log = readFileSync(join(home.dir, 'hub.log'), 'utf8').split('\n');
      const events = log.filter((line) => !line.includes('was not downloaded')).slice(-25);
      console.log(`Steps: ${play?.told.join(', ')}\n${events.join('\n')}`);
      cpSync(home.dir, info.outputPath('home'), {
        recursive: true,
        filter: (path) => !/(?:browser|ballast)$/.test(path),
      });
    }
    await machine?.end();
  },
});
