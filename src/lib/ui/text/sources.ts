/** An image that brings its bytes along, so that showing it asks no server. */
export function isEmbeddedImage(source: string): boolean {
  return /^data:image\/(png|jpeg|gif|webp|avif);base64,/i.test(source);
}

export function isWebAddress(address: string): boolean {
  return /^(https?:\/\/|mailto:)/i.test(address);
}
