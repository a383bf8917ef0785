/** The moments of action: a plan, a file and a failed command. */
import { digest } from '../../src/lib/shared/digest';
import type { Touch } from './edits';
import type { Reply } from './output';
import { edgesOf, SILENCE, type Said } from './said';
import type { Caller, Turn } from './turn';

const EDGE_CHARS = { work: 50_000, command: 1_000, error: 8_000 };

const SENT_BACK = {
  plan: 'Memora sent this plan back, once. Change it, or if it is right all the same, say why and present it again: the second try passes.',
  edit: 'Memora held this edit back, once, and no file was changed. Change course, or if the edit is right all the same, make it again: the second try passes.',
};

export async function onPlan(turn: Turn<Caller>, plan: string): Promise<Reply> {
  const { shown } = turn.conversation.state;
  const said = await turn.ask('hook_plan', { plan: edgesOf(plan, EDGE_CHARS.work), shown });
  return sendBack(turn, said, 'plan', SENT_BACK.plan);
}

export async function onFile(turn: Turn<Caller>, touch: Touch): Promise<Reply> {
  const placed = touch.paths.map((path) => turn.place.pathOf(path));
  const paths = placed.filter((path) => path !== undefined);
  if (paths.length === 0) return SILENCE;
  const added = touch.added?.filter((_, at) => placed[at]).join('\n');
  const { stop, ...said } = await turn.ask('hook_file', {
    paths,
    edit: added?.trim() ? edgesOf(added, EDGE_CHARS.work) : undefined,
    client: turn.event.client,
    shown: turn.conversation.state.shown,
  });
  const subject = digest(paths.join('\n'));
  if (stop) return sendBack(turn, said, subject, SENT_BACK.edit);
  if (touch.added) pass(turn, subject);
  return inform(turn, said);
}

export async function onFailure(
  turn: Turn<Caller>,
  { command, error }: { command: string; error: string },
): Promise<Reply> {
  const said = await turn.ask('hook_failure', {
    command: edgesOf(command, EDGE_CHARS.command),
    error: edgesOf(error, EDGE_CHARS.error),
    shown: turn.conversation.state.shown,
  });
  return inform(turn, said);
}

/** A second try passes whatever it walks into. A refusal that cannot be recorded would never end, so it only informs. */
function sendBack(turn: Turn<Caller>, said: Said, subject: string, advice: string): Reply {
  const { conversation, event } = turn;
  if (pass(turn, subject) || !said.text)
    return event.name === 'Stop' ? SILENCE : inform(turn, said);
  if (conversation.update({ shown: said.keys, refused: { [subject]: true } }))
    return { text: `${said.text}\n${advice}`, refuses: true };
  return { text: said.text };
}

/** Whether this is the second try, which uses the refusal up. */
function pass({ conversation }: Turn<Caller>, subject: string): boolean {
  const wasRefused = conversation.state.refused[subject] === true;
  if (wasRefused) conversation.update({ refused: { [subject]: false } });
  return wasRefused;
}

function inform({ conversation }: Turn<Caller>, { text, keys }: Said): Reply {
  if (!text) return SILENCE;
  return conversation.update({ shown: keys }) && conversation.wasBeaten(keys) ? SILENCE : { text };
}
