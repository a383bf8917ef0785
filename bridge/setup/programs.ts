import { delimiter, isAbsolute, join } from 'node:path';
import { isProgram } from '../browser/find';

/** On Windows only an `.exe` counts: a `.cmd` needs a shell, which would read the arguments anew. */
export function findProgram(name: string): string | undefined {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .filter(isAbsolute)
    .map((folder) => join(folder, process.platform === 'win32' ? `${name}.exe` : name))
    .find(isProgram);
}
