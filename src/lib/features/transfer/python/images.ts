import { messageOf } from '../../../shared/errors';
import { DATA_URI, srcOf, toImage } from '../../images/image';
import { ATTACHMENT_SCHEME, type Attachment, type Metadata } from '../../../model/payloads';
import { digest } from '../../../shared/digest';
import { isRecord } from '../../../shared/json';

/** Turns the images that metadata holds as data URIs into attachments. */
export function takeImages(
  given: Metadata,
  notes: string[],
): { metadata: Metadata; attachments: Attachment[] } {
  const attachments: Attachment[] = [];
  if (!Array.isArray(given.images)) return { metadata: { ...given }, attachments };
  const images = given.images.map((image: unknown, index) => {
    const argument = `metadata.images[${index}]`;
    const src = srcOf(image);
    if (src.startsWith('r2://'))
      notes.push(
        `${argument}: is in R2, so only its address came along. memory_upload_image attaches the file.`,
      );
    const prefix = DATA_URI.exec(src)?.[0];
    if (!prefix) return image;
    try {
      const { type, data } = toImage(src.slice(prefix.length), argument);
      attachments.push({ type, data });
      return { ...(isRecord(image) && image), src: ATTACHMENT_SCHEME + digest(data) };
    } catch (error) {
      notes.push(`${messageOf(error)} It stays a data URI.`);
      return image;
    }
  });
  return { metadata: { ...given, images }, attachments };
}
