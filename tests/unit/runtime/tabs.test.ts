/** The hand-over between tabs, on a made-up page. `tests/browsers` runs it in real browsers. */
import { afterEach, expect, test, vi } from 'vitest';
import { Tabs } from '../../../src/lib/runtime/engine/tabs';

const owners = vi.hoisted(() => ({ running: 0, standalone: false }));
vi.mock('../../../src/lib/runtime/engine/owner', () => ({
  Owner: class {
    constructor(_, report) {
      owners.running += 1;
      queueMicrotask(() => report({ phase: 'ready', standalone: owners.standalone }));
    }
    stop = vi.fn().mockImplementationOnce(() => (owners.running -= 1));
  },
}));

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

/** One tab, whose lock is granted when the test says so. */
function open(vendor: string, standalone = false) {
  vi.useFakeTimers();
  Object.assign(owners, { running: 0, standalone });
  const page = Object.assign(new EventTarget(), { hidden: false });
  const queue: (() => void)[] = [];
  const channel = { onmessage: vi.fn(), postMessage: vi.fn() };
  const request = async (_name, _options, hold) => void queue.push(hold);
  vi.stubGlobal('document', page);
  vi.stubGlobal('addEventListener', () => {});
  vi.stubGlobal('navigator', { vendor, locks: { request } });
  vi.stubGlobal('BroadcastChannel', function () {
    return channel;
  });
  const states: any[] = [];
  new Tabs('tab', (state) => states.push(state));
  return {
    states,
    channel,
    async grant() {
      for (const hold of queue.splice(0)) hold();
      await vi.advanceTimersByTimeAsync(0);
    },
    hide(hidden: boolean) {
      page.hidden = hidden;
      page.dispatchEvent(new Event('visibilitychange'));
    },
  };
}

test('without a bridge, a hidden WebKit tab gives the database up until it is shown', async () => {
  const tab = open('Apple Computer, Inc.', true);
  await tab.grant();
  tab.hide(true);
  tab.channel.onmessage({ data: { type: 'shown' } });
  await tab.grant();
  expect(owners.running).toBe(0);
  tab.hide(false);
  await tab.grant();
  expect(owners.running).toBe(1);
});

test.each([
  ['Apple Computer, Inc.', 0],
  ['Google Inc.', 1],
])('a hidden tab of %s serves agents, and %s run once another is shown', async (vendor, left) => {
  const tab = open(vendor);
  await tab.grant();
  tab.hide(true);
  expect(owners.running).toBe(1);
  tab.channel.onmessage({ data: { type: 'shown' } });
  expect(owners.running).toBe(left);
  await tab.grant();
  expect(owners.running).toBe(1);
});

test('a tab says when no owner answers, and goes on when it gets the database', async () => {
  const tab = open('');
  await vi.advanceTimersByTimeAsync(10_000);
  expect(tab.states.at(-1)).toMatchObject({ phase: 'failed', failure: { error: 'store_busy' } });
  await tab.grant();
  expect(tab.states.at(-1)).toMatchObject({ phase: 'ready', failure: null });
});
