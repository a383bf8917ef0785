const MINUTE = 60_000;
const DAY = 24 * 60 * MINUTE;

export function count(n: number, noun: string, plural = `${noun}s`): string {
  return `${n.toLocaleString('en')} ${n === 1 ? noun : plural}`;
}

export function bytes(n: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, n)) / 3));
  const value = n / 1000 ** power;
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function percent(share: number): string {
  return `${Math.round(100 * share)}%`;
}

export function shortDate(time: number, now = Date.now()): string {
  const sameYear = new Date(time).getFullYear() === new Date(now).getFullYear();
  return new Date(time).toLocaleDateString(undefined, {
    month: 'short',
    day: 'numeric',
    year: sameYear ? undefined : 'numeric',
  });
}

export function dateTime(time: number): string {
  return new Date(time).toLocaleString(undefined, { dateStyle: 'medium', timeStyle: 'short' });
}

export function midnight(time: number): number {
  return new Date(time).setHours(0, 0, 0, 0);
}

export function dayName(time: number, now = Date.now()): string {
  const name = ['Today', 'Yesterday'][Math.round((midnight(now) - midnight(time)) / DAY)];
  return name ?? new Date(time).toLocaleDateString(undefined, { dateStyle: 'full' });
}

export function age(time: number, now: number): string {
  const past = now - time;
  if (past < MINUTE) return 'now';
  if (past < 60 * MINUTE) return `${Math.floor(past / MINUTE)}m`;
  if (past < DAY) return `${Math.floor(past / (60 * MINUTE))}h`;
  return past < 7 * DAY ? `${Math.floor(past / DAY)}d` : shortDate(time, now);
}

/** `related_to` as "Related to". */
export function words(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll('_', ' ');
}

/** The app signs its writes as `app`. */
export function author(agent: string | null): string {
  return agent === 'app' ? 'You' : (agent ?? 'Memora');
}

/** Arguments as a POSIX shell reads them, or with `windows` as its shells do. */
export function commandLine(args: string[], windows = false): string {
  const quote = (arg: string): string =>
    windows ? `"${arg}"` : `'${arg.replaceAll("'", `'\\''`)}'`;
  return args.map((arg) => (/^[\w@%+=:,./-]+$/.test(arg) ? arg : quote(arg))).join(' ');
}
