/**
 * Whether this page came from a plain web server, so that this device has no bridge. The hub marks
 * the page that it serves, and the service worker keeps that page. So a hub that is down, or another
 * program on its port, can never be mistaken for a static host.
 */
export function isStaticHost(): boolean {
  return !document.querySelector('meta[name="memora-hub"]');
}
