/** Finds secrets in text. Every pattern runs in linear time, since texts are long and untrusted. */

const MARK = '[REDACTED]';

interface Rule {
  kind: string;
  /** The whole match is the secret, unless it has a group named `keep`, which stays before it. */
  pattern: RegExp;
  confirm?: (secret: string) => boolean;
}

const PASSWORD =
  '(?<!(?:forgot|reset|change) )password|passwd|passphrase|passwort|kennwort|pwd|_pass';
const SECRET =
  'secret(?:[_-]?(?:access[_-]?)?key)?|api[_-]?key|(?:access|auth|api|refresh)[_-]?token|private[_-]?key';
/** Tokens are also what parsers and paginated APIs have, so only a long, mixed value counts. */
const TOKEN = 'token';

/** `NAME = value`, `"name": "value"`, `**Name:** value` and the like. */
function assignment(names: string): RegExp {
  const quoted = `"[^"\\n]{4,500}"|'[^'\\n]{4,500}'|\`[^\`\\n]{4,500}\``;
  const bare = `[^\\s"'\`]\\S{2,500}[^\\s"'\`.,;)]`;
  const separator = `(?:["'\`]|\\*\\*)?[ \\t]{0,9}(?::=|=>|[:=])(?:\\*\\*(?= ))?[ \\t]{0,9}`;
  return new RegExp(`(?<keep>(?:${names})${separator})(?:${quoted}|${bare})`, 'gi');
}

/** What follows "password:" is often a pointer to the secret or a remark on it, and worth keeping. */
const NOT_A_VALUE = new RegExp(
  '^(?:\\[REDACTED|\\$\\{|\\$[A-Z_]+$|<.*>$|\\{\\{|\\*+$|process\\.env|os\\.(?:environ|getenv)|env[.[(]|' +
    '(?:true|false|null|none|string|required|optional|stored|kept|must|should|never|always|from|only|' +
    'read|rotated?|rotates|lives|comes|uses?|same|minimum|hashed|bcrypt|argon2\\w*|vault|siehe|liegt|' +
    'steht|wird|muss|mindestens)$)',
  'i',
);

/** A path such as `/run/secrets/db`, or code such as `config.stripeKey`. */
const POINTER =
  /^(?:[~.]?(?:\/[a-z_.-]+){2,}\/?|(?:config|settings|options|secrets|self|this|req|ctx)(?:\.\w+)+)$/;

function isValue(secret: string): boolean {
  const value = secret.replace(/^["'`]|["'`]$/g, '');
  return !NOT_A_VALUE.test(value) && !POINTER.test(value);
}

const isToken = (secret: string): boolean =>
  isValue(secret) && /^(?=.*\d)(?=.*[a-z])\S{16,}$/i.test(secret);
const looksRandom = (secret: string): boolean => /[\dA-Z]/.test(secret) || !/-.*-.*-/.test(secret);

const RULES: Rule[] = [
  {
    kind: 'Private key',
    // A block that was cut short ends where its base64 does.
    pattern:
      /-----BEGIN [A-Z ]{0,30}PRIVATE KEY[A-Z ]{0,10}-----(?:(?:[^-]|-(?!----)){0,20000}-----END [A-Z ]{0,50}-----|(?:(?:\s|\\n){1,20}[A-Za-z0-9+/=]{16,})*)/g,
  },
  { kind: 'Anthropic API key', pattern: /(?<![A-Za-z0-9])sk-ant-[\w-]{16,}/g },
  { kind: 'OpenRouter API key', pattern: /(?<![A-Za-z0-9])sk-or-[\w-]{16,}/g },
  { kind: 'OpenAI API key', pattern: /(?<![A-Za-z0-9])sk-[\w-]{20,}/g, confirm: looksRandom },
  { kind: 'AWS Access Key', pattern: /(?<![A-Z0-9])(?:AKIA|ASIA)[A-Z0-9]{16,}/g },
  { kind: 'GitHub fine-grained PAT', pattern: /github_pat_\w{20,}/g },
  { kind: 'GitHub PAT', pattern: /ghp_[A-Za-z0-9]{20,}/g },
  { kind: 'GitHub OAuth token', pattern: /gh[ousr]_[A-Za-z0-9]{20,}/g },
  { kind: 'GitLab token', pattern: /glpat-[\w-]{20,}/g },
  { kind: 'Slack token', pattern: /xox[a-z]-[A-Za-z0-9-]{10,}/g },
  { kind: 'Stripe key', pattern: /(?<![A-Za-z0-9])[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/g },
  { kind: 'Google API key', pattern: /AIza[\w-]{35}/g },
  { kind: 'Access token', pattern: /(?<![A-Za-z0-9])(?:npm|hf)_[A-Za-z0-9]{30,}/g },
  {
    kind: 'Bearer token',
    pattern: /(?<keep>\bBearer )[\w.~+/-]{11,}[\w~+/=-]=*/gi,
    confirm: (secret) => /\d/.test(secret) || secret.length >= 20,
  },
  { kind: 'JSON Web Token', pattern: /(?<![\w-])eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}/g },
  {
    kind: 'Password in a URL',
    pattern: /(?<keep>:\/\/[^\s:/@]{0,100}:)(?!\d+[/?#])\S{1,200}(?=@[\w[])/g,
    confirm: isValue,
  },
  { kind: 'Password in plaintext', pattern: assignment(PASSWORD), confirm: isValue },
  { kind: 'Secret in plaintext', pattern: assignment(SECRET), confirm: isValue },
  { kind: 'Access token', pattern: assignment(TOKEN), confirm: isToken },
  {
    kind: 'Basic credentials',
    pattern: /(?<keep>Authorization["']?: ?["']?Basic )[A-Za-z0-9+/]{8,}=*/gi,
  },
  {
    kind: 'Credit card number',
    pattern: /(?<![\w.-])[2-6]\d{3}([ -]?)\d{4}\1\d{4}\1\d{4}(?![\w-])/g,
    confirm: passesLuhn,
  },
];

const KEY_RULES: [kind: string, key: RegExp, confirm: (value: string) => boolean][] = [
  ['Access token', new RegExp(`${TOKEN}$`, 'i'), isToken],
  ['Password in plaintext', new RegExp(`(?:${PASSWORD})$`, 'i'), isValue],
  ['Secret in plaintext', new RegExp(`(?:${SECRET})$`, 'i'), isValue],
];

/** Sixteen digits are as often an id or a timestamp. */
function passesLuhn(number: string): boolean {
  const sum = [...number.replace(/\D/g, '')].reduce((total, char, index) => {
    const digit = Number(char) * (index % 2 === 0 ? 2 : 1);
    return total + (digit > 9 ? digit - 9 : digit);
  }, 0);
  return sum % 10 === 0;
}

/** Replaces secrets, and remembers which kinds it met. */
export class Redactor {
  readonly kinds = new Set<string>();

  text(text: string): string {
    return RULES.reduce(
      (rest, { kind, pattern, confirm }) =>
        rest.replace(pattern, (match, ...details: unknown[]) => {
          const keep = (details.at(-1) as { keep?: string }).keep ?? '';
          if (confirm && !confirm(match.slice(keep.length))) return match;
          this.kinds.add(kind);
          return keep + MARK;
        }),
      text,
    );
  }

  /** A project's name is checked, and stays as it is whatever it looks like. */
  draft({ project, content, tags, metadata }: Draft): Draft {
    return { project, ...this.value({ content, tags, metadata }) };
  }

  /** Redacts every string in a JSON value, keys included, and values under keys like `password`. */
  value<T>(value: T): T {
    return this.#walk(value, '') as T;
  }

  #walk(value: unknown, key: string): unknown {
    if (Array.isArray(value)) return value.map((item) => this.#walk(item, key));
    if (typeof value === 'object' && value !== null) {
      return Object.fromEntries(
        Object.entries(value).map(([name, inner]) => [
          this.text(name),
          this.#walk(inner, name === 'value' ? key : name),
        ]),
      );
    }
    if (typeof value !== 'string' && typeof value !== 'number') return value;
    const kind = KEY_RULES.find(
      ([, pattern, confirm]) => pattern.test(key) && confirm(String(value)),
    )?.[0];
    if (kind && String(value).length >= 4) {
      this.kinds.add(kind);
      return MARK;
    }
    return typeof value === 'string' ? this.text(value) : value;
  }
}

type Draft = {
  project: string;
  content: string;
  tags: string[];
  metadata: Record<string, unknown>;
};
