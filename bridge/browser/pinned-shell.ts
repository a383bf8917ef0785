/**
 * The version of Chrome for Testing that set-up fetches. Google publishes no checksums, so these are
 * the ones that github.com/angular/dev-infra records, in `rules_browsers`.
 */
export const VERSION = '152.0.7977.54';

/** Of the headless shell's archive, by platform. */
export const SHA256: Partial<Record<string, string>> = {
  linux: '11cedb5568cd374a76eb738e40bd434cd0c9956820fb406b8bd9edca53428d3e',
  mac: 'a50c716727adf9e4af5b8861d19da23b672b4687a0d631ec4beebb3009d6db97',
  mac_arm: 'ef5d61434f13d9d2d9bdc7c9ab4bff92225979e196458cf846640862b25f127d',
  win64: 'e7ecbc129f9e5b9ba603a3a99dcee82f93b74cb3c9632be3b4b2a78335cc3faf',
};
