/** The memories that are lines of a rule file, such as a CLAUDE.md. The file stays the truth about them. */
import type { RuleScope } from '../shared/rule-files';
import type { Draft, Metadata } from './payloads';

export interface RuleLine {
  /** From the top of the repository. Outside one, the whole path. */
  file: string;
  /** Counted from 1. Undefined once the file no longer has it. */
  line?: number;
  scope: RuleScope;
  /** Set if the file's repository has a project of its own, and the line was put into another. */
  repository?: string;
}

export function ruleLineOf(metadata: Metadata): RuleLine | undefined {
  const { rule_file, source_line, applies_to, repository } = metadata;
  if (typeof rule_file !== 'string') return undefined;
  return {
    file: rule_file,
    line: typeof source_line === 'number' ? source_line : undefined,
    scope: Array.isArray(applies_to) ? applies_to.map(String) : [],
    repository: typeof repository === 'string' ? repository : undefined,
  };
}

/** The file that a memory was imported from, be it a rule file or another. */
export function sourceOf(metadata: Metadata): { file: string; line?: number } | undefined {
  const { rule_file, source, source_line } = metadata;
  const line = typeof source_line === 'number' ? source_line : undefined;
  const file = rule_file ?? (line && source);
  return typeof file === 'string' ? { file, line } : undefined;
}

export function metadataOf({ file, line, scope, repository }: RuleLine): Metadata {
  return {
    rule_file: file,
    source_line: line,
    ...(scope.length > 0 && { applies_to: scope }),
    ...(repository !== undefined && { repository }),
  };
}

/** Its text without the scope and the headings that it starts with. The lead-in of a list stays. */
export function ownWordsOf({ content, metadata: { applies_to, context } }: Draft): string {
  const scope = Array.isArray(applies_to) ? [`In ${applies_to.join(', ')}`] : [];
  let text = content;
  for (const label of [...scope, ...(typeof context === 'string' ? context.split(' > ') : [])]) {
    const end = [' > ', ': ', ':\n'].find((sign) => text.startsWith(label + sign));
    if (end) text = text.slice(label.length + end.length);
  }
  return text;
}

/**
 * Whether a rule's line and an earlier memory both hold, whatever they say: one file says both, or
 * they are about different places. `comparableWith` says the same to the store.
 */
export function holdTogether(fact: Draft, match: Draft): boolean {
  const [own, other] = [ruleLineOf(fact.metadata), ruleLineOf(match.metadata)];
  if (!own) return false;
  if (!other) return own.scope.length > 0;
  return (
    own.file === other.file ||
    own.scope.join() !== other.scope.join() ||
    own.repository !== other.repository ||
    fact.project !== match.project
  );
}
