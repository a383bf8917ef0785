import { test } from './fixture';

const FAULTS = Number(process.env.SOAK_FAULTS);
const FIRST_SEED = Number(process.env.SOAK_SEED);
const FAULTS_PER_SEED = 20;
/** A time in milliseconds since 1970, after which no further fault is begun. */
const UNTIL = Number(process.env.SOAK_UNTIL ?? Infinity);

for (let seed = FIRST_SEED; seed < FIRST_SEED + FAULTS / FAULTS_PER_SEED; seed++) {
  test(`${FAULTS_PER_SEED} faults in any order (seed ${seed})`, async ({ start }) => {
    test.skip(Date.now() > UNTIL, 'the time is up');
    test.setTimeout(FAULTS_PER_SEED * 60_000);
    const { machine, play } = await start(seed);
    if (seed % 2 === 1) await play.run('open a tab', 'look');
    await play.runRandom(FAULTS_PER_SEED, UNTIL);
    const { faults, repairs, losses, struck } = play;
    const disk = machine.ownDisk ? 'tmpfs' : 'a file size limit, for want of a tmpfs';
    const writes = machine.attempted.size;
    console.log(JSON.stringify({ seed, faults, writes, repairs, losses, disk, struck }));
  });
}
