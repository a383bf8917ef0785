import { expect, test } from 'vitest';
import { seeded } from '../../../bench/random';
import { createReplica } from '../../support/replica';

const SIZE = 7;
const ALL = Array.from({ length: SIZE }, (_, index) => index);

/** The rule in its plainest form: a live version that is further on, or in a loop newer, supersedes. */
function byTheRule(edges: Set<string>, trashed: Set<number>) {
  const reach = ALL.map((start) => {
    const reached = new Set([start]);
    for (const from of reached)
      for (const to of ALL) if (edges.has(`${from} ${to}`)) reached.add(to);
    return reached;
  });
  const superseded = ALL.map((one) =>
    [...reach[one]].some(
      (other) => !trashed.has(other) && (trashed.has(one) || other > one || !reach[other].has(one)),
    ),
  );
  const heads = ALL.map((one) =>
    ALL.filter((head) => reach[one].has(head) && !trashed.has(head) && !superseded[head]).reverse(),
  );
  return { superseded, heads };
}

test.each([1, 2, 3])(
  'forks, loops and the trash come and go by the rule, seed %i',
  (seed) => {
    const { store } = createReplica();
    const random = seeded(seed);
    const pick = () => Math.floor(random() * SIZE);
    const write = (body) => store.log.write({ request: store.randomId(), tool: 'test' }, body);
    const uids = ALL.map((n) =>
      write((tx) =>
        tx.create({ project: 'demo', content: `Version ${n}`, tags: [], metadata: {} }),
      ),
    );
    const [edges, trashed] = [new Set<string>(), new Set<number>()];
    const change = (tx) => {
      const [one, other] = [pick(), pick()];
      if (one === other)
        return trashed.delete(one)
          ? tx.restore(uids[one])
          : (trashed.add(one), tx.trash(uids[one]));
      const gone = edges.size > SIZE + 1 && [...edges][pick()];
      const [from, to] = gone ? gone.split(' ').map(Number) : [one, other];
      edges[gone ? 'delete' : 'add'](`${from} ${to}`);
      tx.setLink(uids[from], uids[to], gone ? null : 'superseded_by', 'lineage');
    };

    for (let step = 0; step < 150; step++) {
      write((tx) =>
        step % 2 ? change(tx) : tx.together(() => [1, 2, 3].forEach(() => change(tx))),
      );
      expect({
        superseded: store.present.byUids(uids).map(({ superseded }) => superseded),
        heads: uids.map((uid) => store.present.chains.heads(uid).map((head) => uids.indexOf(head))),
      }).toEqual(byTheRule(edges, trashed));
    }
  },
  30_000,
);
