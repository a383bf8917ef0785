/** The app sees no checkout, so it knows of drift from the last `memora check` of each. */
import type { KeptCheck } from '../../shared/check';
import type { Drift } from '../../shared/repository';
import { app } from '../app.svelte';

const known = new WeakMap<KeptCheck[], Map<number, Drift[]>>();

/** By number. Of a project with several checkouts, the latest check counts. */
export function knownDrift(): Map<number, Drift[]> {
  const checks = app.state.hub?.checks ?? [];
  if (!known.has(checks)) {
    const findings = latestChecks().flatMap((check) => check.findings);
    known.set(
      checks,
      new Map(findings.flatMap(({ id, drift }) => (id && drift?.length ? [[id, drift]] : []))),
    );
  }
  return known.get(checks)!;
}

export function latestChecks(): KeptCheck[] {
  return (app.state.hub?.checks ?? []).filter(
    (check, _, all) => all.find(({ project }) => project === check.project) === check,
  );
}
