/** Turns candidates into what is said, with the weights that are shipped. */
import type { Memory } from '../../model/memory';
import { visibleTo, type Where } from '../../store/queries/conditions';
import type { Call } from '../call';
import { chosen, type Choice } from './choose';
import { readersOf, type NetName, type Nets, type ReaderWeights, type Readers } from './learnt';
import { logitOf, type Signals } from './net';
import nets from './nets.weights.json';
import readerWeights from './readers.weights.json';
import { isMuted, unhelpfulCount } from './record';
import { Shelf } from './shelf';

/** What each time that a person found a note unhelpful takes off its logit. */
const UNHELPFUL = 2;

let readers: Readers | undefined;

export function shelfOf({ store, project }: Call, standing?: Where): Shelf {
  readers ??= readersOf(readerWeights as unknown as ReaderWeights);
  return new Shelf(store, readers, visibleTo(project), standing);
}

export function worthSaying<T extends { memory: Memory; signals: Signals }>(
  candidates: T[],
  name: NetName,
  choice: Choice = 'warning',
): (T & { logit: number })[] {
  const net = (nets as Nets)[name];
  const weighed = candidates
    .filter(({ memory }) => !isMuted(memory))
    .map((one) => ({
      ...one,
      logit: logitOf(net, one.signals) - UNHELPFUL * unhelpfulCount(one.memory),
    }));
  return chosen(weighed, net, choice);
}
