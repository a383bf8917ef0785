import DOMPurify from 'dompurify';
import hljs from 'highlight.js/lib/common';

export function highlight(code: Element, language: string): void {
  if (!hljs.getLanguage(language)) return;
  const { value } = hljs.highlight(code.textContent, { language });
  code.replaceChildren(
    DOMPurify.sanitize(value, { ALLOWED_TAGS: ['span'], RETURN_DOM_FRAGMENT: true }) ??
      code.textContent,
  );
}
