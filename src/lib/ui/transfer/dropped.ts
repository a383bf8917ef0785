/** What a person has picked or dropped, as the browser lists it. Nothing is read yet. */
import { isPassedOver } from '../../protocol/files/tree';
import type { Picked } from '../../protocol/files/picked';

export function picked(files: File[]): Picked[] {
  return files.map((file) => ({
    path: file.webkitRelativePath || file.name,
    open: () => Promise.resolve(file),
  }));
}

/** The items of a drop are gone after the event, so this must be called during it. */
export async function dropped({ items, files }: DataTransfer): Promise<Picked[]> {
  const folders = [...items].map((item) => item.webkitGetAsEntry()).filter((e) => e?.isDirectory);
  const loose = picked([...files].filter(({ name }) => !folders.some((f) => f!.name === name)));
  const inner = await Promise.all(folders.map((folder) => filesIn(folder!, true)));
  return [...loose, ...inner.flat()];
}

async function filesIn(entry: FileSystemEntry, chosen = false): Promise<Picked[]> {
  const path = entry.fullPath.slice(1);
  const open = (): Promise<File> =>
    new Promise((...settle) => (entry as FileSystemFileEntry).file(...settle));
  // That there is a `.git` is all that matters of it.
  if (entry.isFile || entry.name === '.git') return [{ path, open }];
  if (!chosen && isPassedOver(entry.name)) return [];
  const reader = (entry as FileSystemDirectoryEntry).createReader();
  const found: Picked[][] = [];
  for (;;) {
    const some = await new Promise<FileSystemEntry[]>((...settle) => reader.readEntries(...settle));
    if (some.length === 0) return found.flat();
    found.push(...(await Promise.all(some.map((inner) => filesIn(inner)))));
  }
}
