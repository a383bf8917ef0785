import { get, set } from 'idb-keyval';

interface Values {
  theme: 'system' | 'light' | 'dark';
  density: 'comfortable' | 'compact';
}

const KEY = 'preferences';

/** How this browser shows things. A window that cannot store them keeps them until it closes. */
class Preferences {
  values = $state.raw<Values>({ theme: 'system', density: 'comfortable' });

  async load(): Promise<void> {
    try {
      this.values = { ...this.values, ...(await get<Partial<Values>>(KEY)) };
    } catch {
      // The engine reports a window without storage.
    }
  }

  change(values: Partial<Values>): void {
    this.values = { ...this.values, ...values };
    set(KEY, this.values).catch(() => undefined);
  }
}

export const preferences = new Preferences();
