/** Untrusted Markdown as DOM nodes, of which none runs a script or loads anything. */
import DOMPurify from 'dompurify';
import MarkdownIt from 'markdown-it';
import { boundedQuotes } from '../../text/markdown';
import { spansOf, type Mentions } from './inline';
import { isEmbeddedImage, isWebAddress } from './sources';

// Raw HTML is shown as text, since `Array<string>` is commoner in a memory than `<b>`.
const parser = new MarkdownIt({ html: false, linkify: true, breaks: true }).use(boundedQuotes);
// `README.md` and `setup.py` are not addresses.
parser.linkify.set({ fuzzyLink: false, fuzzyEmail: false });

// An image element would start to load as it is made, so a remote one never becomes one.
const renderImage = parser.renderer.rules.image!;
parser.renderer.rules.image = (tokens, index, ...rest) => {
  const token = tokens[index]!;
  const source = String(token.attrGet('src') ?? '');
  if (isEmbeddedImage(source)) return renderImage(tokens, index, ...rest);
  const { escapeHtml } = parser.utils;
  return `<a href="${escapeHtml(source)}">Image: ${escapeHtml(token.content || source)}</a>`;
};

const ALLOWED_TAGS =
  'a blockquote br code em h1 h2 h3 h4 h5 h6 hr img li ol p pre s strong table tbody td th thead tr ul';

export function renderMarkdown(text: string, mentions: Mentions): DocumentFragment {
  const source = text.replace(/^\ufeff?---\r?\n([^]*?)\r?\n---(?=\r?\n)/, '~~~yaml\n$1\n~~~');
  const nodes =
    DOMPurify.sanitize(parser.render(source), {
      ALLOWED_TAGS: ALLOWED_TAGS.split(' '),
      ALLOWED_ATTR: ['href', 'src', 'alt', 'title', 'class', 'start'],
      RETURN_DOM_FRAGMENT: true,
    }) ?? new DocumentFragment();
  for (const link of nodes.querySelectorAll('a')) {
    // A relative address means a file of some repository, and would only lead astray here.
    if (!isWebAddress(link.getAttribute('href') ?? '')) link.removeAttribute('href');
    else Object.assign(link, { className: 'link', target: '_blank', rel: 'noopener noreferrer' });
  }
  // What scrolls must be within the keyboard's reach.
  for (const block of nodes.querySelectorAll<HTMLElement>('pre, table')) block.tabIndex = 0;
  markTasks(nodes);
  linkMentions(nodes, mentions);
  return nodes;
}

function markTasks(nodes: DocumentFragment): void {
  for (const item of nodes.querySelectorAll('li')) {
    const first = (item.querySelector(':scope > p') ?? item).firstChild;
    if (!(first instanceof Text) || !/^\[[ xX]\] /.test(first.data)) continue;
    first.data = (first.data[1] === ' ' ? '☐' : '☑') + first.data.slice(3);
    item.className = 'task';
  }
}

function linkMentions(nodes: DocumentFragment, mentions: Mentions): void {
  const texts: Text[] = [];
  const walker = document.createTreeWalker(nodes, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) texts.push(walker.currentNode as Text);
  for (const node of texts) {
    if (!node.data.includes('#') || node.parentElement?.closest('a, code')) continue;
    node.replaceWith(
      ...spansOf(node.data, mentions).map(({ text, id, code }) => {
        if (!id) return code ? `\`${text}\`` : text;
        const link = { href: `/memory/${id}`, className: 'link', textContent: text };
        return Object.assign(document.createElement('a'), link);
      }),
    );
  }
}
