/** Finds each name of a secret, and the value that is assigned to it or that its sentence gives. */
import type { Finding } from './finding';
import { HINT, judge, roleOf, roleOfVariable, type Role } from './names';
import { valueAhead, valuesAfter } from './prose';
import { wordAt, type Word } from './words';

const NAME = /[\p{L}\d_]+(?:[.-][\p{L}\d_]+){0,20}/gu;
const NAME_CHARS = 100;
/** "Log in as ada with X" and SQL's `IDENTIFIED BY`, which announce a password without naming one. */
const PHRASE =
  /(?:log(?:ged|s)?|sign(?:ed|s)?) ?(?:in|on)(?:to)?\b|identified(?: with \w{1,40})? by/iy;

/** `= `, `": `, `:** `, `"] = `, `', `, `>`, `("`, or the `value` that follows a name in YAML or XML. */
const ASSIGNMENT =
  /["'`*\]]{0,3}(?:,?\s{1,40}"?value"?[ ]?[:=]|[ \t]{0,40}(?::=|=>|->|→|\?=|[:=]{1,3}|(?<=\w)>(?!["'`]))|(?<=["']),(?= ?["'])|(?<=set\w{1,30})\((?=["']))(?:\*\*(?=\s))?[ \t]{0,40}(?:(?<=:\*{0,2} ?)(?:[|>]-?)?\r?\n\s{0,40}(?:```\w{0,9}\s{1,9})?(?=\S{1,500}[ \t]{0,9}(?:\r?\n|$)))?/y;

/** What one passes to a function or a program, as in "pass `timeout=30`", or a commit that passes. */
const ARGUMENT = /^-{0,2}[a-z][a-z_-]*(?:=|: )|^[\da-f]{7,12}$/;

/** "The vault pass is X", but not "the last pass is 3400 ms". */
const AS_NOUN = /^ (?:is|was|ist|lautet) \D/;

/** What stands between `auth` and the password in `auth=("ada", "X")`. */
const USER_AND_PASSWORD = /(?: ?[=:] ?)?[([]["'][^"'\n]{1,80}["'], ?(?=["'])/y;

export function* findNamed(text: string): Generator<Finding> {
  let previous = { name: '', end: 0 };
  /** Where each role was last named. What stands before that has been read for it. */
  const lastNamed = new Map<Role, number>();
  let taken = 0;
  for (const { 0: name, index: start } of text.matchAll(NAME)) {
    const before = start - previous.end === 1 && text[start - 1] === ' ' ? previous.name : '';
    const end = start + name.length;
    previous = { name, end };
    if (start < taken || name.length > NAME_CHARS || !HINT.test(name)) continue;
    // A part of an address, such as an ARN.
    if (text[start - 1] === ':' && text[end] === ':') continue;

    USER_AND_PASSWORD.lastIndex = end;
    if (roleOf(name) === 'login' && USER_AND_PASSWORD.test(text)) {
      const second = wordAt(text, USER_AND_PASSWORD.lastIndex, true);
      const found = second && judge(second, 'password', 'assigned');
      if (found) yield found;
    }
    PHRASE.lastIndex = start;
    const phrase = PHRASE.exec(text)?.[0];
    if (phrase && phrase !== name) {
      const role = /^identified/i.test(phrase) ? 'password' : 'login';
      yield* valuesAfter(text, { start, end: start + phrase.length }, role);
      continue;
    }
    const fullName = `${before.slice(-NAME_CHARS)} ${name}`;
    const own = roleOf(fullName);
    // "user/pass" announces a pair.
    const role =
      own === 'password' &&
      /(?:user|name|benutzer)\/$/i.test(text.slice(Math.max(0, start - 9), start))
        ? 'login'
        : own;
    const value = assignedAt(text, end);
    if (value) {
      const assignedRole = role ?? (roleOf(name) ? undefined : roleOfVariable(name));
      const found = assignedRole && judge(value, assignedRole, 'assigned');
      if (found) {
        taken = found.end;
        yield found;
      }
      // "Login: ada / X" and "Password: it is X" go on. `password=$X` has had its value.
      if (found || !role || !/^[\p{L}\d@._-]*$/u.test(value.text)) continue;
      if (text.slice(end, value.start).includes('=') || value.quoted) continue;
    }
    if (!role) continue;
    // By itself, "pass" is mostly a verb.
    const isVerb =
      role === 'password' &&
      name.toLowerCase() === 'pass' &&
      !AS_NOUN.test(text.slice(end, end + 12));
    const found = [...valuesAfter(text, { start, end }, role, isVerb ? 1 : undefined)].filter(
      (span) => !isVerb || !ARGUMENT.test(text.slice(span.start, span.end)),
    );
    yield* found.length > 0 || value || isVerb
      ? found
      : valueAhead(text, lastNamed.get(role) ?? 0, { start, end }, role);
    lastNamed.set(role, end);
  }
}

function assignedAt(text: string, at: number): Word | undefined {
  ASSIGNMENT.lastIndex = at;
  return ASSIGNMENT.test(text) ? wordAt(text, ASSIGNMENT.lastIndex, true) : undefined;
}
