/** What the app's editors and its review do. Agents have tools of their own for all of it. */
import { z } from 'zod';
import { detachImage } from '../features/images/attachments';
import { compose, rewrite } from '../features/memories/rewrite';
import { answerAll, undoDecisions } from '../features/review/answers';
import { outdate } from '../features/review/outdate';
import { alikeOf, ANSWERS, doubtsOf } from '../features/review/questions';
import { WRITTEN_TYPES } from '../model/editing';
import { newName } from '../model/schemas';
import * as inputs from './inputs';
import { operation, readByPeople } from './operation';

const writtenByPeople = { effect: 'writes', audience: 'people' } as const;

const base = z.strictObject({
  uid: z.string(),
  content: z.string(),
  tags: z.array(z.string()),
  current: z.boolean(),
});

const create = operation({
  ...writtenByPeople,
  name: 'app_create',
  description: 'It saves a new note, TODO or issue from the app, all or nothing.',
  input: {
    type: z.enum(WRITTEN_TYPES),
    content: inputs.memoryText,
    tags: inputs.tags,
    project: newName,
  },
  run: ({ type, ...draft }, call) => compose(call, type, draft),
});

const edit = operation({
  ...writtenByPeople,
  name: 'app_edit',
  description: 'It saves an edit from the app, unless somebody has changed the text since `base`.',
  input: { base, content: inputs.memoryText.optional(), tags: inputs.tags.optional() },
  run: (args, call) => rewrite(call, args),
});

const draft = operation({
  ...readByPeople,
  name: 'app_draft',
  description: 'What was typed into one of the app’s editors, and not saved.',
  input: { key: z.string() },
  run: ({ key }, { store }) => ({ draft: store.drafts.of(key) }),
});

const keepDraft = operation({
  ...writtenByPeople,
  name: 'app_keep_draft',
  description: 'It keeps an editor’s draft in this browser, or without one discards it.',
  input: {
    key: z.string(),
    draft: z
      .strictObject({
        content: z.string(),
        tagLine: z.string(),
        base: base.optional(),
        project: z.string().optional(),
        type: z.enum(WRITTEN_TYPES).optional(),
      })
      .optional(),
  },
  run({ key, draft }, { store: { drafts } }) {
    if (draft) drafts.save(key, draft);
    else drafts.delete(key);
    return {};
  },
});

const removeImage = operation({
  ...writtenByPeople,
  name: 'app_remove_image',
  description: 'It removes one image from a memory, for the app.',
  input: { memory_id: inputs.id, index: z.int().min(0), src: z.string() },
  run: ({ memory_id, index, src }, call) => detachImage(call, memory_id, index, src),
});

const outdateStatements = operation({
  ...writtenByPeople,
  name: 'app_outdate',
  description: 'It outdates the statements that a person has chosen in the app.',
  input: {
    memory_id: inputs.id,
    quotes: z.array(z.strictObject({ text: z.string().min(1), start: z.int().min(0) })).min(1),
    by: inputs.id.optional(),
    content: inputs.memoryText.optional(),
  },
  run: (args, call) => outdate(call, args),
});

const questions = operation({
  ...readByPeople,
  name: 'app_questions',
  description: 'The pairs that wait in the app’s review: open doubts, or memories that look alike.',
  input: {
    show: z.enum(['doubts', 'duplicates']),
    project: z.string().optional(),
    memory_id: inputs.id.optional(),
    limit: z.int().min(1),
  },
  run: ({ show, ...asking }, call) => (show === 'doubts' ? doubtsOf : alikeOf)(call, asking),
});

const answer = operation({
  ...writtenByPeople,
  name: 'app_answer',
  description: 'It settles pairs in the app’s review.',
  input: {
    verdicts: z
      .array(z.strictObject({ key: z.string(), seen: z.string(), answer: z.enum(ANSWERS) }))
      .min(1),
  },
  run: ({ verdicts }, call) => answerAll(call, verdicts),
});

const undo = operation({
  ...writtenByPeople,
  name: 'app_undo_decisions',
  description: 'It takes back the decisions of one action in the app, all or none.',
  input: { decisions: z.array(z.string()).min(1) },
  run: ({ decisions }, call) => undoDecisions(call, decisions),
});

export const EDITING_OPERATIONS = [
  create,
  edit,
  draft,
  keepDraft,
  removeImage,
  outdateStatements,
  questions,
  answer,
  undo,
] as const;
