/** The values that a text's grammar ties to the name of a secret. The net has the last word on them. */
import { findInCommands } from './commands';
import { joined, type Finding } from './finding';
import { findNamed } from './named';
import { findInSpelledRows, findInTables } from './tables';

export function announcedIn(text: string): Finding[] {
  const finders = [findInTables, findInSpelledRows, findNamed, findInCommands];
  return joined(finders.flatMap((find) => [...find(text)]));
}
