import base from '../playwright.config';

// It needs PowerShell, so this is no part of `npm test`.
export default { ...base, testDir: 'powershell', outputDir: '../test-results' };
