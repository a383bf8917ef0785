/** Passwords on command lines, where only the program tells what a short flag means. */
import type { Finding } from './finding';
import { isSecret, type Tie } from './names';
import { spanOf, wordAt, wordsBetween, type Word } from './words';

type Value = Pick<Word, 'text' | 'start'>;

interface Usage {
  programs: string;
  flags?: string[];
  /** Which of the arguments that are no flags it is: from 1, or -1 for the last. */
  position?: number;
  /** The value must touch its flag. Apart from it, it is something else. */
  attached?: true;
  /** The value is a user's name, this character and the password. */
  afterUser?: string;
  /** `near` where the flag may mean something else, so that the value must tell more. */
  tie?: Tie;
}

const USAGES: Usage[] = [
  { programs: 'mysql[a-z_]*|mariadb(?:-[a-z]+)?|7za?|(?:un)?rar', flags: ['-p'], attached: true },
  {
    programs: 'sshpass|mongo[a-z]*|login|cqlsh|cypher-shell|rabbitmqadmin|[a-z]+-keychain',
    flags: ['-p'],
  },
  { programs: 'sqlcmd|bcp|ipmitool|mosquitto_[a-z]+|(?:un)?zip', flags: ['-P'] },
  { programs: '(?:redis|valkey)-(?:cli|benchmark)', flags: ['-a'] },
  { programs: 'ldap[a-z]+|security', flags: ['-w'] },
  { programs: 'ssh-keygen', flags: ['-N', '-P'] },
  { programs: '[xw]freerdp', flags: ['/p:'] },
  { programs: 'signtool', flags: ['/p'] },
  { programs: 'openssl', flags: ['-k'] },
  { programs: 'curl', flags: ['-u', '--user', '-U', '--proxy-user'], afterUser: ':' },
  { programs: 'https?|xh', flags: ['-a'], afterUser: ':' },
  { programs: 'lftp', flags: ['-u'], afterUser: ',' },
  { programs: 'smbclient|rpcclient', flags: ['-U'], afterUser: '%' },
  { programs: 'htpasswd', position: 3 },
  { programs: 'add_user|change_password', position: 2 },
  { programs: 'net user', position: 2 },
  { programs: 'ConvertTo-SecureString', position: 1 },
  { programs: 'net use', position: -1 },
  { programs: 'sqlplus|expdp|impdp', position: 1, afterUser: '/' },
  // Any other program, by its flag for a user.
  { programs: '-[uU]|--user(?:name)?', flags: ['-p', '-P'], tie: 'near' },
  { programs: '-[uU]|--user(?:name)?', position: 1, afterUser: ':', tie: 'near' },
];

const PROGRAMS = USAGES.map(
  (usage) =>
    [new RegExp(`(?<![\\w-])(?:${usage.programs})(?:\\.exe)?(?=[ \\t])`, 'g'), usage] as const,
);
const COMMAND_CHARS = 600;

/** What `echo` pipes into one of these is a password. */
const PIPED =
  /\b(?:echo|printf)(?: -n| ['"]%s['"])? (?=[^|\n]{1,300}\| ?[^|\n]{0,200}?(?:chpasswd|passwd --stdin|--password-stdin|--with-token|sudo -S|kinit))/g;

export function* findInCommands(text: string): Generator<Finding> {
  const secretsAmong = (values: Iterable<Value>, tie: Tie = 'assigned'): Finding[] =>
    [...values]
      .filter((value) => isSecret(value.text, 'password', tie))
      .map((value) => ({ kind: 'Password in a command', ...spanOf(value) }));
  yield* secretsAmong(piped(text));
  for (const [program, usage] of PROGRAMS)
    yield* secretsAmong(argumentsOf(text, program, usage), usage.tie);
}

function* piped(text: string): Generator<Value> {
  for (const match of text.matchAll(PIPED)) {
    const value = wordAt(text, match.index + match[0].length, true);
    const user = /^[a-z][\w-]*:/.exec(value?.text ?? '')?.[0].length ?? 0;
    if (value) yield { text: value.text.slice(user), start: value.start + user };
  }
}

function* argumentsOf(text: string, program: RegExp, usage: Usage): Generator<Value> {
  const calls = [...text.matchAll(program)];
  for (const [index, match] of calls.entries()) {
    const from = match.index + match[0].length;
    // A host or a user may be called like the program, but no more often than that.
    const limit = Math.min(from + COMMAND_CHARS, calls[index + 4]?.index ?? Infinity);
    const end = text.slice(from, limit).search(/(?<!\\\r?)\r?\n|\s(?:&&|\|)/);
    const words = [...wordsBetween(text, from, end < 0 ? limit : from + end, true)];
    if (usage.position) {
      const operands = words.filter(({ written }) => !/^(?:-|\/\w+:)/.test(written));
      const word = operands.at(usage.position > 0 ? usage.position - 1 : usage.position);
      const value = word && withoutUser(text, word, usage);
      if (value) yield value;
    }
    // A later flag of the same name is another program's, as in `sshpass -p X ssh -p 2222`.
    for (const flag of usage.flags ?? []) {
      const word = words.find(({ written }) => written.startsWith(flag));
      const value = word && valueOf(text, word, flag, usage);
      if (value) yield value;
    }
  }
}

function valueOf(
  text: string,
  { written, next }: Word,
  flag: string,
  usage: Usage,
): Value | undefined {
  // `--user` is no more `--user-agent` than a bare `-p` has a value.
  if (usage.attached ? written === flag : written.startsWith(`${flag}-`)) return undefined;
  const start = next - written.length + flag.length;
  const value = wordAt(text, /[ =]/.test(text[start] ?? '') ? start + 1 : start, true);
  return value && withoutUser(text, value, usage);
}

function withoutUser(text: string, value: Value, { afterUser }: Usage): Value | undefined {
  if (!afterUser) return value;
  const cut = value.text.indexOf(afterUser) + 1;
  // Some services take a key as the user, with no password.
  const isKey = text[value.start + value.text.length] === afterUser && value.text.length >= 20;
  if (cut === 0) return isKey ? value : undefined;
  if (cut === value.text.length) return { ...value, text: value.text.slice(0, -1) };
  // Oracle's form ends with the database.
  return wordAt(value.text, cut, true)?.quoted
    ? wordAt(text, value.start + cut, true)
    : {
        text:
          afterUser === '/' ? value.text.slice(cut).replace(/@[^@]*$/, '') : value.text.slice(cut),
        start: value.start + cut,
      };
}
