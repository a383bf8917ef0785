/** Makes a filled frame look typed: spacing, capitals and typos. */
const TYPOS = 0.012;
const LETTERS = 'aeioustrnlcdmp';

function mistyped(word: string, random: () => number): string {
  const at = 1 + Math.floor(random() * (word.length - 2));
  const [head, letter, tail] = [word.slice(0, at), word[at]!, word.slice(at + 1)];
  const typos = [
    head + tail,
    head + tail[0]! + letter + tail.slice(1),
    head + letter + letter + tail,
    head + LETTERS[Math.floor(random() * LETTERS.length)]! + tail,
    word.slice(0, -1),
  ];
  return typos[Math.floor(random() * typos.length)]!;
}

export function sloppy(line: string, random: () => number): string {
  const text = line
    .replace(/ +/g, ' ')
    .replace(/(\[\w+:) /g, '$1')
    .replace(/ (?=[,:\]](?!\)))/g, '')
    .trim()
    .replace(/(?<![[\p{L}])\p{L}{4,}/gu, (word) =>
      random() < TYPOS ? mistyped(word, random) : word,
    );
  const chance = random();
  if (chance < 0.15) return text.toLowerCase();
  if (chance < 0.22) return text.replaceAll(',', '');
  if (chance < 0.6) return text;
  return text.replace(/(?<=^|^\[\w+:|[.?!] )\p{Ll}/gu, (letter) => letter.toUpperCase());
}
