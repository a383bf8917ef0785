/**
 * Values that look so much like a secret that no grammar has to tie them to a name. It is enough that
 * the text around them is about secrets, and does not call them something else.
 */
import type { Finding } from './finding';
import { isGenerated, isMangled, lookOf } from './look';
import { isSecret, KINDS, type Role } from './names';
import { Place } from './place';
import { spanOf, wordAt } from './words';

/** From here a value is too long for the ids that a noun introduces, as in "order X". */
const LONG_CHARS = 24;
/** As services name their objects: `cus_Q4mZt81LxbW2Rk`. Their keys are longer. */
const OBJECT_ID = /^[a-z]{2,12}_(?:[a-z]+_)?[A-Za-z\d]{8,28}$|^sha\d+-/;

/** `Marble-Velvet-84` */
const TWO_WORDS = /^(?:\p{Lu}\p{Ll}{3,}-?){2}\d\d$/u;

type Verdict = Role | false | undefined;

interface Sort {
  pattern: RegExp;
  /** Spares most candidates the reading of their place. */
  looks(value: string): boolean;
  judge(value: string, place: Place): Verdict;
}

const hasLook = (value: string): boolean => !/=[^=]/.test(value) && lookOf(value) !== 'none';
const isKeyInHex = (value: string): boolean =>
  lookOf(value) === 'hex' && !value.includes('-') && isSecret(value, 'key', 'near');

const GENERATED: Sort = {
  pattern: /(?<![\w+/-]|\d\.)[\w+/-]{12,}=*(?![\w+/(-])/g,
  looks: isGenerated,
  judge(value, place) {
    if (place.isInPath) return false;
    const isLong = value.length >= LONG_CHARS;
    if (place.followsAccount || (isLong && place.isGivenToClient)) return 'secret';
    if (place.role) return (isLong || !place.followsNoun) && place.role;
    return place.isFreeOnTopic && 'secret';
  },
};

/** A path holds ids, but a webhook's is its password. So is a user's name that nobody chose. */
const IN_ADDRESS: Sort = {
  pattern: /(?<=[/:])[\w-]{24,}/g,
  looks: (value) => isGenerated(value) || isKeyInHex(value),
  judge: (_, place) => place.isInPath && (place.isWebhook || place.isBeforeHost) && 'token',
};

/** In code, anything may stand between a name and its string. */
const LITERAL: Sort = {
  pattern: /(?<=(["'`]))[^\s"'`]{8,200}(?=\1)/g,
  looks: (value) => /\d/.test(value) && hasLook(value),
  judge(value, place) {
    if (place.followsAccount) return isSecret(value, 'password', 'near') && 'password';
    if (!place.isArgument) return false;
    if (place.role && place.sharesLine) return isSecret(value, place.role, 'near') && place.role;
    const isAtWork = (place.isOnTopic && place.sharesLine) || place.isGivenToClient;
    return isAtWork && (isKeyInHex(value) || isMangled(value)) && 'secret';
  },
};

const BARE: Sort = {
  pattern: /(?<!\S)\S{8,130}(?!\S)/g,
  looks: (value) => /[\d!@#$%^&*]|-.*-/.test(value) && !/[=/(:]/.test(value) && hasLook(value),
  judge(value, place) {
    const { role } = place;
    if (place.followsAccount) return isSecret(value, 'password', 'near') && 'password';
    if (role && place.isAnswer && (place.isAlone || role !== 'login'))
      if (isSecret(value, role, place.isAlone ? 'stated' : 'near')) return role;
    if (role && place.isEntered && role !== 'login' && isSecret(value, role, 'near')) return role;
    if (role === 'password' && place.isStated && TWO_WORDS.test(value)) return role;
    if (!isMangled(value)) return false;
    if (role === 'password') return role;
    // "It signs in on Safari17!"
    return place.isFreeOnTopic && !/^\p{L}+\d+!$/u.test(value) && 'password';
  },
};

export function* findNearby(text: string): Generator<Finding> {
  for (const sort of [GENERATED, IN_ADDRESS, LITERAL, BARE]) {
    for (const { 0: written, index } of text.matchAll(sort.pattern)) {
      const word = sort === BARE ? wordAt(text, index, false)! : { text: written, start: index };
      if (!sort.looks(word.text) || OBJECT_ID.test(word.text)) continue;
      const place = new Place(text, spanOf(word));
      const role = (sort === IN_ADDRESS || !place.isNamedOtherwise) && sort.judge(word.text, place);
      if (role) yield { kind: KINDS[role], ...spanOf(word) };
    }
  }
}
