/** Plays steps on a machine, and checks the promises. */
import { expect } from '@playwright/test';
import { CHORES, FAULTS } from './faults';
import type { Machine } from './machine';

const STEPS = { ...FAULTS, ...CHORES };
export type Step = keyof typeof STEPS;

export class Play {
  /** What has happened, for the report of a failure. */
  readonly told: string[] = [];
  /** The faults that found something to strike, by name. */
  readonly struck: Record<string, number> = {};
  /** How often a person had to run `memora doctor --repair`. */
  repairs = 0;
  /** How many checks found a loss, all of which were reported. */
  losses = 0;
  #isLossOpen = false;

  constructor(private readonly machine: Machine) {}

  get faults(): number {
    return Object.values(this.struck).reduce((sum, count) => sum + count, 0);
  }

  async run(...steps: Step[]) {
    for (const step of steps) {
      this.told.push(step);
      const isIdle = (await STEPS[step][1](this.machine)) === false;
      if (isIdle) this.told.pop();
      else if (step in FAULTS) this.struck[step] = (this.struck[step] ?? 0) + 1;
    }
  }

  /** Faults in bursts of up to six steps, with nothing mended in between. */
  async runRandom(faults: number, until = Infinity) {
    const { random } = this.machine;
    const steps = Object.entries(STEPS) as [Step, [number, unknown]][];
    const total = steps.reduce((sum, [, [weight]]) => sum + weight, 0);
    const draw = () => {
      let left = random() * total;
      return steps.find(([, [weight]]) => (left -= weight) < 0)![0];
    };
    while (this.faults < faults && Date.now() < until) {
      await this.run(...Array.from({ length: 2 + Math.floor(random() * 5) }, draw));
      await this.check();
      if (random() < 0.7) await this.acceptLoss();
      await this.run('write');
    }
  }

  /** Does what the product tells a person to, and no more. Gives the words that are lost. */
  async check(): Promise<string[]> {
    const { machine } = this;
    const { acknowledged, attempted, damaged, doomed, purged } = machine;
    this.told.push('(check)');
    if (machine.isFull && damaged.size === 0 && machine.suspended.size === 0)
      expect(this.#absent(await machine.look()), 'a full disk is still read').toEqual([]);
    machine.freeDisk();
    machine.resume();

    const elsewhere = machine.copies('tab');
    if ([...machine.held.tab].some((word) => acknowledged.has(word) && !elsewhere.has(word))) {
      // A tab that was turned away tries again only after a minute.
      await machine.closeTab();
      await machine.openTab();
    }
    const { missing } = await this.#mend();
    const found = await machine.look();
    expect(this.#absent(found), 'what had a sound copy is there').toEqual([]);
    const words = found.map(([word]) => word);
    expect(
      words.filter((word) => !attempted.has(word)),
      'nothing is garbled',
    ).toEqual([]);
    expect(new Set(words).size, 'nothing is there twice').toBe(words.length);

    const lost = [...acknowledged.keys()].filter((word) => !words.includes(word));
    const revived = words.filter((word) => purged.has(word));
    if (lost.length + revived.length > 0)
      expect(missing, `a loss is reported: ${[...lost, ...revived]}`).toBeGreaterThan(0);
    if (!damaged.has('journal') && !this.#isLossOpen) expect(missing, 'no loss is made up').toBe(0);
    if (lost.length > 0) this.losses += 1;
    this.#isLossOpen = missing > 0;
    for (const word of words) doomed.delete(word);
    for (const word of revived) purged.delete(word);
    // A closed tab's damage shows only when it is opened.
    for (const what of damaged) if (what !== 'tab' || machine.page) damaged.delete(what);
    await machine.look();
    return lost;
  }

  async acceptLoss() {
    const { machine } = this;
    if (!this.#isLossOpen) return;
    this.told.push('(accept the loss)');
    const audit = await machine.ask((client) => client.command('audit', { acceptLoss: true }));
    expect(audit).toMatchObject({ missing: 0, remains: [] });
    const words = (await machine.look()).map(([word]) => word);
    for (const word of machine.doomed) if (!words.includes(word)) machine.acknowledged.delete(word);
    machine.doomed.clear();
    // A browser that never heard of a purge may bring the text back if that purge is lost.
    machine.purged.clear();
    this.#isLossOpen = false;
  }

  #absent(found: [string, number][]): string[] {
    const { acknowledged, doomed } = this.machine;
    const numbers = new Map(found);
    return [...acknowledged]
      .filter(([word, id]) => !doomed.has(word) && numbers.get(word) !== id)
      .map(([word, id]) => `${word} #${id}${numbers.has(word) ? ` is #${numbers.get(word)}` : ''}`);
  }

  /** Runs the doctor's checks, and `memora doctor --repair` if one of them fails. */
  async #mend() {
    const { machine } = this;
    const examine = async () => {
      const agent = await machine.agent();
      await agent.call('memory_list', { limit: 1 }, { timeout: 120_000 });
      const audit = await machine.ask((client) => client.command('audit', { acceptLoss: false }));
      const { status } = await agent.call('memory_verify_integrity', {}, { timeout: 120_000 });
      if (status !== 'ok') throw new Error('The database is damaged.');
      return audit;
    };
    try {
      return await examine();
    } catch (error: any) {
      expect([...machine.damaged], error.message).not.toEqual([]);
      this.told.push(`(repair: ${error.code ?? error.message})`);
      this.repairs += 1;
      const { stdout } = await machine.home.run(['doctor', '--repair']);
      expect(stdout).toMatch(/ok +Journal|Journal: .* lost: neither/);
      expect(stdout).toMatch(/ok +Round trip/);
      if (machine.page) {
        await machine.closeTab();
        await machine.openTab();
      }
      return examine();
    }
  }
}
