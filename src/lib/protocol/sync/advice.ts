/** What follows from a failed request. A round is repeated by itself, and a set-up never is. */
import { MemoraError } from '../../shared/errors';
import type { Target } from '../../shared/sync';

const RETRIED = 'Nothing is lost, and sync tries again by itself.';

const IN_ROUND: Record<string, string> = {
  sync_offline: RETRIED,
  sync_quota: RETRIED,
  sync_throttled: RETRIED,
  sync_unavailable: RETRIED,
  sync_busy: RETRIED,
  sync_denied:
    'Nothing is lost. Give new ones under Settings, Sync or with `memora sync setup`, or join with a new code.',
};

const followedBy = ({ code, message, details }: MemoraError, ...advice: string[]): MemoraError =>
  new MemoraError(code, [message, ...advice].filter(Boolean).join(' '), details);

export function adviseOnRound(error: unknown): unknown {
  if (!(error instanceof MemoraError)) return error;
  const advice = IN_ROUND[error.code];
  return advice ? followedBy(error, advice) : error;
}

/** `isKept`: it failed at its last step, after this device had taken the new set-up. */
export function adviseOnSetup(
  error: unknown,
  { kind }: Target,
  { byCode, isKept }: { byCode: boolean; isKept: boolean },
): unknown {
  if (!(error instanceof MemoraError)) return error;
  const credentials =
    kind === 'worker'
      ? 'Check the token: it must be the one that the Worker was deployed with.'
      : 'Check the key id, the secret key and the region, and that the key may list, read, write and delete in the bucket.';
  const cors = kind === 's3' ? ' Without a hub, the bucket also needs its CORS rule.' : '';
  const advice: Record<string, string> = {
    sync_offline: `Check ${byCode ? 'that this device can reach that address' : 'the address and your connection'}.${cors}`,
    sync_denied: byCode ? 'Get a new code from a device that syncs.' : credentials,
    sync_throttled: 'Wait a minute.',
    sync_unavailable: 'Wait a while, or look at the logs of that service.',
    sync_quota: '',
    sync_wrong_endpoint: '',
  };
  if (!(error.code in advice)) return error;
  const state = isKept
    ? 'The set-up is not finished: repeat it with the same address.'
    : 'Then try again. Nothing was changed on this device.';
  return followedBy(error, advice[error.code]!, state);
}
