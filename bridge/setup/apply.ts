/** Makes all of set-up's changes, or none. */
import { chmodSync, existsSync, readFileSync, rmSync, statSync } from 'node:fs';
import { messageOf } from '../../src/lib/shared/errors';
import { replaceFile } from '../files';
import type { Step } from './plan';
import { targetOf } from './user-file';

/** Undefined if there is no file. */
type Held = { text: string; mode: number } | undefined;

interface Made {
  step: Step;
  before: Held;
  after: Held;
}

const heldAt = (path: string): Held =>
  existsSync(path) ? { text: readFileSync(path, 'utf8'), mode: statSync(path).mode } : undefined;

export function applyAll(steps: Step[]): void {
  const made: Made[] = [];
  try {
    for (const step of steps) {
      const before = heldAt(step.path);
      try {
        step.apply();
      } finally {
        // A client's command may fail after its first change.
        made.push({ step, before, after: heldAt(step.path) });
      }
    }
  } catch (error) {
    const left = made.reverse().filter((one) => !takeBack(one));
    const outcome =
      left.length === 0
        ? 'All that set-up had changed is back as it was.'
        : `These changes could not be taken back, and the rest was:\n  ${left.map(({ step }) => step.lines[0]).join('\n  ')}`;
    throw new Error(`${messageOf(error)}\n${outcome}`, { cause: error });
  }
}

/** False if that fails, or if another program has changed the file since. */
function takeBack({ step, before, after }: Made): boolean {
  if (before?.text === after?.text) return true;
  try {
    const target = targetOf(step.path);
    if (heldAt(target)?.text !== after?.text) return false;
    if (before) {
      replaceFile(target, before.text);
      chmodSync(target, before.mode);
    } else rmSync(target);
    return true;
  } catch {
    return false;
  }
}
