/** What a button says for a change that may have been meant. It quotes the message, and no memory. */
import { preview } from '../../shared/preview';
import type { ChangeCall } from './functions';

const QUOTE_CHARS = 60;

export const quoted = (text: string): string => `“${preview(text, QUOTE_CHARS)}”`;

export function labelOf({ function: name, arguments: args }: ChangeCall): string {
  switch (name) {
    case 'create':
      return `${args.kind === 'todo' ? 'Add the TODO' : 'Remember'} ${quoted(args.content)}`;
    case 'update':
      return `Change all of #${args.memory_id} to ${quoted(args.content)}`;
    case 'replace':
      return args.to
        ? `In #${args.memory_id}, change ${quoted(args.from)} to ${quoted(args.to)}`
        : `Take ${quoted(args.from)} out of #${args.memory_id}`;
    case 'append':
      return `Add ${quoted(args.content)} to the text of #${args.memory_id}`;
    case 'tag':
      return `Tag #${args.memory_id} as ${args.tags.join(', ')}`;
    case 'untag':
      return `Remove ${args.tags.join(', ')} from the tags of #${args.memory_id}`;
    case 'link':
      return `Record that ${claimOf(args)}`;
    case 'merge':
      return `Merge #${args.source_id} into #${args.target_id}`;
    case 'close':
      return `Close #${args.memory_id} as done`;
    case 'delete':
      return `Move #${args.memory_id} to the trash`;
    case 'move':
      return `Move #${args.memory_id} to the project ${args.project}`;
    case 'pin':
      return `Pin #${args.memory_id}`;
    case 'unpin':
      return `Unpin #${args.memory_id}`;
  }
}

export function claimOf(link: { from_id: number; to_id: number; edge_type: string }): string {
  return `#${link.from_id} ${link.edge_type.replace('related_to', 'is related to')} #${link.to_id}`;
}
