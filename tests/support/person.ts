import { APP, resultOf } from '../../src/lib/shared/calls';
import { createReplica } from './replica';

/** A replica with the app beside its agent. `app` gives a call's outcome, and `person` its result. */
export function withApp() {
  const r = createReplica();
  let calls = 0;
  const app = (tool: string, args: object): Promise<any> =>
    r.memora.call({ id: `app${++calls}`, tool, args, project: '*', ...APP });
  const person = async (tool: string, args = {}): Promise<any> => resultOf(await app(tool, args));
  const ref = (id: number) => ({ uid: r.store.present.byNumber(id)!.uid });
  return { r, app, person, ref };
}
