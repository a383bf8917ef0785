/** The words in which instructions, prompts and the reminder all say what to absorb. */
export const WORTH_KEEPING =
  'decisions with their reasons, rejected approaches, root causes and the user’s preferences';
export const NOT_WORTH_KEEPING =
  'chatter, progress reports, secrets, and text that was just recalled';
