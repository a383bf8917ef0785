import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seeded } from '../../bench/random';
import { isAlive, killGroup } from '../../bridge/processes';
import { expect, test } from '../support/fixtures';
import { textsById } from '../support/store';

// `npm run soak` sets these higher.
const ROUNDS = Number(process.env.SOAK_ROUNDS ?? 12);
const SEED = Number(process.env.SOAK_SEED ?? 1);

test('8 agents that start at once make 1,600 memories on one hub, and one of the same fact', async ({
  home,
}) => {
  const agents = await Promise.all(Array.from({ length: 8 }, () => home.agent()));
  const given: Record<number, string> = {};
  await Promise.all(
    agents.map(async (agent, who) => {
      for (let n = 0; n < 200; n++) {
        const content = `Agent ${who} wrote note ${n}`;
        given[
          (await agent.call('memory_create', { content, response_mode: 'minimal' })).memory.id
        ] = content;
      }
    }),
  );
  expect(Object.keys(given)).toHaveLength(1600);
  expect(await textsById(home)).toEqual(given);
  expect(readFileSync(join(home.dir, 'hub.log'), 'utf8').match(/listening/g)).toHaveLength(1);

  const results = await Promise.all(
    agents.map((agent) =>
      agent.call('memory_absorb', { facts: ['We deploy on Fridays.'], project: 'race' }),
    ),
  );
  expect(results.map(({ created }) => created).sort()).toEqual([0, 0, 0, 0, 0, 0, 0, 1]);
  expect((await agents[0]!.call('memory_list', { project: 'race' })).count).toBe(1);
});

test(`${ROUNDS} kills of the browser, the hub or a relay lose and double nothing (seed ${SEED})`, async ({
  home,
}) => {
  test.setTimeout(300_000 + ROUNDS * 20_000);
  const random = seeded(SEED);
  const agents = await Promise.all([home.agent(), home.agent(), home.agent()]);
  const killed = new Set<number>();
  const acknowledged: [number, string][] = [];
  const browsers = new Set<number>();
  let writing = true;

  const writers = Promise.all(
    agents.map(async (_, who) => {
      for (let n = 0; writing; n++) {
        const agent = agents[who]!;
        const content = `Agent ${who} wrote note ${n}`;
        try {
          const id =
            n % 2 === 0
              ? (await agent.call('memory_create', { content })).memory.id
              : (await agent.call('memory_create_batch', { entries: [{ content }] })).memories[0]!
                  .id;
          acknowledged.push([id, content]);
        } catch (error) {
          // Only an agent whose own relay died may see a call fail.
          if (!killed.has(agent.pid)) throw error;
          agents[who] = await home.agent();
        }
      }
    }),
  );

  const rounds = async () => {
    for (let round = 0; round < ROUNDS && writing; round++) {
      // Most kills fall among writes, and the rest in the middle of the recovery from the last one.
      const before = acknowledged.length;
      if (random() < 0.75)
        await expect.poll(() => acknowledged.length, { intervals: [20] }).toBeGreaterThan(before);
      let status = await home.status();
      while (!status.headless) status = await home.status();
      browsers.add(status.headless.pid);
      await sleep(random() * 200);

      const victim = ['browser', 'hub', 'relay', 'browser group'][(round + SEED) % 4];
      const relay = agents[Math.floor(random() * agents.length)]!.pid;
      const pid =
        victim === 'hub' ? status.hub!.pid : victim === 'relay' ? relay : status.headless.pid;
      killed.add(pid);
      if (victim === 'browser group') killGroup(pid);
      else if (isAlive(pid)) process.kill(pid, 'SIGKILL');
    }
  };
  await Promise.all([
    rounds().finally(() => (writing = false)),
    writers.finally(() => (writing = false)),
  ]);

  const stored = await textsById(home);
  expect(acknowledged.length).toBeGreaterThan(ROUNDS);
  expect(acknowledged.filter(([id, content]) => stored[id] !== content)).toEqual([]);
  expect(new Set(Object.values(stored)).size).toBe(Object.keys(stored).length);
  const verdict = await (await home.agent()).call('memory_verify_integrity', {});
  expect(verdict).toMatchObject({ status: 'ok', audit: { integrity_check: 'ok' } });
  const { headless } = await home.status();
  expect([...browsers].filter((pid) => pid !== headless!.pid && isAlive(pid))).toEqual([]);
  console.log(`${acknowledged.length} writes acknowledged through ${ROUNDS} kills`);
});
