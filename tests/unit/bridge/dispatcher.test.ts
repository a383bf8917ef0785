import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Dispatcher, type EnginePeer } from '../../../bridge/hub/dispatcher';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function rebuilding(kind: EnginePeer['kind'] = 'headless') {
  const ports = { newEpoch: () => 'e', needEngine: vi.fn(), headlessHung() {}, changed() {} };
  const dispatcher = new Dispatcher(ports);
  const rebuild = { percent: 40, startedAt: performance.now() };
  const engine: EnginePeer = { kind, send: vi.fn(), ready: false, silence: 0, owed: 0, rebuild };
  dispatcher.engines.add(engine);
  const call = (id: string) => {
    const reply = vi.fn();
    dispatcher.submit({ id, tool: 'memory_stats', args: {}, project: '*', caller: 'agent' }, reply);
    return reply;
  };
  return { ports, dispatcher, engine, call };
}

test('a call waits for a short rebuild, and is told the progress of a long one', () => {
  const { call } = rebuilding();
  const first = call('first');
  vi.advanceTimersByTime(2_500);
  expect(first).not.toHaveBeenCalled();
  vi.advanceTimersByTime(500);
  const later = call('later');
  vi.advanceTimersByTime(250);
  for (const reply of [first, later]) {
    expect(reply.mock.calls[0][0].outcome.failure).toMatchObject({
      error: 'rebuilding',
      message: expect.stringContaining('40% done'),
    });
  }
});

test('an engine that has finished serves while another rebuilds', () => {
  const { dispatcher, call } = rebuilding();
  const done: EnginePeer = { kind: 'headless', send: vi.fn(), ready: true, silence: 0 };
  dispatcher.engines.add(done);
  const reply = call('one');
  dispatcher.accept(done, 'e');
  vi.advanceTimersByTime(5_000);
  expect(done.send).toHaveBeenCalledWith(expect.objectContaining({ type: 'call' }));
  expect(reply).not.toHaveBeenCalled();
});

test('a tab that freezes in a rebuild is not waited for', () => {
  const { ports, dispatcher, call } = rebuilding('tab');
  call('one');
  vi.advanceTimersByTime(2_000);
  expect(ports.needEngine).toHaveBeenCalled();
  expect(dispatcher.rebuild).toBeUndefined();
});
