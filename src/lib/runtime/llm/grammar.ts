/** Holds a reply to its schema, for the back end that has no grammar engine of its own. */
import type { ReplySchema } from '../../model/ports';

export interface Grammar {
  /** Whether some valid reply starts like this. */
  allows(start: string): boolean;
  isWhole(text: string): boolean;
}

/** `atom` wraps the pattern of each single character. */
function patternOf(schema: ReplySchema, atom: (pattern: string) => string): string {
  const literal = (text: string): string =>
    [...text].map((char) => atom(char.replace(/[\\^$.*+?()[\]{}|/]/, '\\$&'))).join('');
  const either = (patterns: string[]): string => `(?:${patterns.join('|')})`;
  const inner = (part: ReplySchema): string => patternOf(part, atom);
  const comma = `${literal(',')} ?`;

  if (schema.anyOf) return either(schema.anyOf.map(inner));
  if (schema.enum) return either(schema.enum.map((option) => literal(JSON.stringify(option))));
  switch (schema.type) {
    case 'object': {
      const members = Object.entries(schema.properties ?? {}).map(
        ([key, value]) => `${literal(`${JSON.stringify(key)}:`)} ?${inner(value)}`,
      );
      return literal('{') + members.join(comma) + literal('}');
    }
    case 'array': {
      const item = inner(schema.items!);
      return `${literal('[')}(?:${item}(?:${comma}${item})*)?${literal(']')}`;
    }
    case 'string':
      return `${literal('"')}(?:[^"\\\\\\0-\\x1f]|\\\\${atom('["\\\\/nt]')})*${literal('"')}`;
    case 'integer':
      return `${atom('[1-9]')}\\d{0,8}`;
    default:
      throw new Error(`a reply cannot be held to the type ${schema.type}`);
  }
}

export function grammarOf(schema: ReplySchema): Grammar {
  const whole = new RegExp(`^${patternOf(schema, (char) => char)}$`);
  // Where the text may end at any character, the pattern matches every start of a valid reply.
  const start = new RegExp(`^${patternOf(schema, (char) => `(?:${char}|$)`)}$`);
  return { allows: (text) => start.test(text), isWhole: (text) => whole.test(text) };
}
