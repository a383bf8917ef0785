/** Every project sees the memories of this one. */
export const GLOBAL_PROJECT = 'global';
export const ALL_PROJECTS = '*';

/** Where a caller's writes go. One that reads all projects has none of its own. */
export function homeOf(project: string): string {
  return project === ALL_PROJECTS ? GLOBAL_PROJECT : project;
}
