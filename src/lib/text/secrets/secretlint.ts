/**
 * Services' tokens, by secretlint's rules. Its runner is asynchronous and a write is not, but the
 * rules themselves are plain functions, so they are called directly.
 */
import { rules } from '@secretlint/secretlint-rule-preset-recommend';
import type { SecretLintRuleContext, SecretLintSourceCode } from '@secretlint/types';
import type { Finding } from './finding';

const RULE_PREFIX = '@secretlint/secretlint-rule-';

/** `gcp` reads files. The others take a whole address with its password, where the host should stay. */
const UNUSED_RULES = new Set(['gcp', 'basicauth', 'database-connection-string']);
/** An account's number is no secret, and the range given for a secret key is that of its name. */
const UNUSED_MESSAGES = new Set(['AWSAccountID', 'AWSSecretAccessKey']);

const KINDS: Record<string, string> = {
  anthropic: 'Anthropic API key',
  aws: 'AWS Access Key',
  github: 'GitHub PAT',
  gitlab: 'GitLab token',
  openai: 'OpenAI API key',
  privatekey: 'Private key',
};

let found: Finding[] = [];

// A filter would let a comment in a note turn the rules off.
const scanners = rules.flatMap((rule) => {
  const name = rule.meta.id.replace(RULE_PREFIX, '');
  if (rule.meta.type !== 'scanner' || UNUSED_RULES.has(name)) return [];
  const kind = KINDS[name] ?? `${name.replace(/^./, (first) => first.toUpperCase())} token`;
  const context: SecretLintRuleContext = {
    sharedOptions: {},
    createTranslator: () => (id) => ({ message: '', messageId: String(id), data: undefined }),
    report({ message, range: [start, end] }) {
      if (!UNUSED_MESSAGES.has(message.messageId)) found.push({ kind, start, end });
    },
    ignore: () => undefined,
  };
  return rule.create(context, { enableIDScanRule: true });
});

export function findKnownTokens(content: string): Finding[] {
  const source = { content, filePath: 'note.md', ext: '.md', contentType: 'text' };
  for (const scanner of scanners) void scanner.file?.(source as SecretLintSourceCode);
  const findings = found;
  found = [];
  // The rule for Slack also takes `xoxb-your-token`.
  return findings.filter(({ start, end }) => /[\dA-Z]/.test(content.slice(start, end)));
}
