/** The event by which Chromium offers to install an app. */
interface InstallPrompt extends Event {
  prompt(): Promise<unknown>;
}

/** What the browser grants this app: storage, and installing. */
class Device {
  /** Whether the browser has promised not to evict the store. */
  persistent = $state<boolean>();
  estimate = $state.raw<StorageEstimate>();
  installPrompt = $state.raw<InstallPrompt>();

  constructor() {
    addEventListener('beforeinstallprompt', (event) => {
      event.preventDefault();
      this.installPrompt = event as InstallPrompt;
    });
    // Browsers that refused persistence tend to grant it to an installed app.
    addEventListener('appinstalled', () => void this.persist());
  }

  async persist(): Promise<void> {
    this.persistent = await navigator.storage.persist().catch(() => false);
    await this.measure();
  }

  async measure(): Promise<void> {
    this.estimate = await navigator.storage.estimate().catch(() => undefined);
  }

  async install(): Promise<void> {
    await this.installPrompt?.prompt();
    this.installPrompt = undefined;
  }
}

export const device = new Device();
