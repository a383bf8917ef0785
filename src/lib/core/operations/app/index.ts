import { appMemory } from './detail';
import { appList, appOverview } from './list';

/** What the app's views read. Agents never see these. */
export const APP_OPERATIONS = [appList, appOverview, appMemory] as const;
