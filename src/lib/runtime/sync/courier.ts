import { wrap } from 'comlink';
import { resultOf } from '../../shared/calls';
import type { Target } from '../../shared/sync';
import { relayedShelf } from '../../protocol/sync/relay';
import { offFile, syncIsOff } from '../../protocol/sync/setup';
import type { Shelf } from '../../protocol/sync/shelf';
import type { Courier } from './courier.worker';

/** The endpoint, reached without the hub. `onOff` is called if the machine has since turned sync off. */
export function openCourier(
  target: Target,
  machine: string,
  onOff: () => void,
): { shelf: Shelf; close(): void } {
  const worker = new Worker(new URL('./courier.worker.ts', import.meta.url), { type: 'module' });
  const carry = wrap<Courier>(worker);
  const ask = async (method: string, args: string): Promise<string> =>
    resultOf(await carry(target, method, args));
  let isAllowed = false;
  return {
    shelf: relayedShelf(async (method, args) => {
      isAllowed ||= !(await relayedShelf(ask).getFile(offFile(machine)));
      if (isAllowed) return ask(method, args);
      onOff();
      throw syncIsOff();
    }),
    close: () => worker.terminate(),
  };
}
