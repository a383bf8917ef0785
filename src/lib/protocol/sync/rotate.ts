/** Replacing the recovery secret. Every step can be cut off and repeated. */
import { MemoraError, toFailure } from '../../shared/errors';
import { Cipher } from './cipher';
import { newSecret } from './secret';
import { tokenFile, type Setup } from './setup';
import type { Shelf } from './shelf';
import { noVault, Vault } from './vault';

export async function rotate(
  present: Setup,
  shelf: Shelf,
  keep: (setup: Setup) => unknown,
): Promise<void> {
  const { target, former = present.secret } = present;
  const secret = present.former ? present.secret : newSecret();
  const [old, fresh] = await Promise.all([Cipher.from(former), Cipher.from(secret)]);
  if (!present.former) {
    if (!(await new Vault(shelf, old).identify())) throw noVault();
    // Both are kept until the end, so that no failure leaves a vault that nobody can open.
    await keep({ ...present, secret, former });
  }
  try {
    const vault = new Vault(shelf, fresh);
    await vault.takeOver(former);
    if (target.kind === 'worker') {
      await shelf.putFile(tokenFile(fresh), await fresh.seal('token', target.token));
      await shelf.deleteFile(tokenFile(old));
    }
    await vault.reseal();
  } catch (error) {
    const failure = toFailure(error);
    const message = `The change of the recovery secret was cut off. Run \`memora sync rotate\` again to finish it. ${failure.message}`;
    throw MemoraError.from({ ...failure, message });
  }
  await keep({ v: 1, target, secret });
}
