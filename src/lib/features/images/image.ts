/** Tells real images from other bytes. A file's name and a declared type count for nothing. */
import { fromBase64 } from '@exodus/bytes/base64.js';
import { imageSize } from 'image-size';
import type { Memory } from '../../model/memory';
import { invalid } from '../../shared/errors';
import { LIMITS } from '../../shared/limits';
import type { Attachment } from '../../model/payloads';
import { isRecord } from '../../shared/json';

interface Format {
  type: string;
  start: RegExp;
  /** Cameras and editors may add bytes after an image's end. */
  isWhole(binary: string, bytes: DataView): boolean;
}

/* eslint-disable no-control-regex -- File signatures hold control characters. */
// SVG is left out, since it can carry scripts.
const FORMATS: Format[] = [
  {
    type: 'image/png',
    start: /^\x89PNG\r\n\x1a\n/,
    isWhole: (binary) => binary.includes('IDAT') && binary.includes('\0\0\0\0IEND'),
  },
  {
    type: 'image/jpeg',
    start: /^\xff\xd8\xff/,
    isWhole: (binary) => {
      const scan = binary.indexOf('\xff\xda');
      return scan > 0 && binary.includes('\xff\xd9', scan);
    },
  },
  { type: 'image/gif', start: /^GIF8[79]a/, isWhole: (binary) => binary.includes('\0;', 20) },
  {
    type: 'image/webp',
    start: /^RIFF[^]{4}WEBP/,
    isWhole: (binary, bytes) => bytes.getUint32(4, true) + 8 <= binary.length,
  },
];
/* eslint-enable no-control-regex */

export const DATA_URI = /^data:[^,]*;base64,/;

/** `metadata.images` is the caller's to write, so it may hold anything. */
export function imagesOf({ metadata: { images } }: Memory): unknown[] {
  return images == null ? [] : Array.isArray(images) ? images : [images];
}

export function srcOf(image: unknown): string {
  return String(isRecord(image) ? image.src : image);
}

/** Checks base64 data, and gives it with the type that its content has. */
export function toImage(base64: string, argument: string): Attachment & { bytes: number } {
  let binary: string;
  try {
    binary = atob(base64);
  } catch {
    throw invalid(argument, 'is not valid base64.', 'invalid_image').plainly(
      'That file could not be read.',
    );
  }
  if (binary.length > LIMITS.imageBytes) {
    throw invalid(
      argument,
      `is over ${LIMITS.imageBytes / 2 ** 20} MB. Scale it down.`,
      'invalid_image',
    ).plainly(`That image is over ${LIMITS.imageBytes / 2 ** 20} MB. Scale it down.`);
  }
  const format = FORMATS.find(({ start }) => start.test(binary));
  if (!format) {
    throw invalid(
      argument,
      'does not hold a PNG, JPEG, GIF or WebP image. Convert it, or store text with memory_store_document.',
      'invalid_image',
    ).plainly('That file is not a PNG, JPEG, GIF or WebP image.');
  }
  // Without the line breaks that `atob` allows.
  const data = btoa(binary);
  const bytes = fromBase64(data);
  if (!format.isWhole(binary, new DataView(bytes.buffer, bytes.byteOffset)) || !hasPixels(bytes)) {
    throw invalid(
      argument,
      `is a damaged or incomplete ${format.type}. Save it again.`,
      'invalid_image',
    ).plainly('That image is damaged or incomplete. Save it again.');
  }
  return { type: format.type, data, bytes: bytes.length };
}

function hasPixels(bytes: Uint8Array): boolean {
  try {
    const { width, height } = imageSize(bytes);
    return width > 0 && height > 0;
  } catch {
    return false;
  }
}
