import type { Label } from '../model/ports';

/** Whether treating a pair with this label as `got` loses something true. */
export function isHarmful(label: Label, got: string): boolean {
  if (got === 'duplicate') return label !== got;
  return got === 'update' && (label === 'related' || label === 'new');
}
