// Learning from the witness: its verdicts on edited frames are training data, just where the model is wrong.

import { columnsOf, type Frame, type Random } from "@elsewise/gym";
import { Canvas, type Edit, NO_EDIT } from "../edits/edit.ts";
import type { Editors } from "../edits/rules.ts";
import { witnessLabels } from "../library/labels.ts";
import type { Library } from "../library/library.ts";
import type { Witness } from "../library/witness.ts";
import type { Examples } from "./fit.ts";
import type { Model } from "./inference.ts";

interface Lesson {
  row: number;
  edit: Edit;
  labels: Float64Array;
}

const EDITS_PER_FRAME = 16;
/** Edits of one frame are drawn from this many. */
const CHOICES = 48;
/** The share of each batch that the lessons make up. */
const LESSON_SHARE = 0.25;

/** Asks the witness about up to `count` possible edits of the given rows. */
export async function takeLessons(
  library: Library,
  editors: Editors,
  witness: Witness,
  rows: number[],
  count: number,
  random: Random,
): Promise<Lesson[]> {
  const lessons: Lesson[] = [];
  const { width } = library.schema;
  const perCall = Math.max(1, Math.min(16, Math.floor(2 ** 15 / library.layout.size)));
  for (let frames = 0; frames * EDITS_PER_FRAME < count; frames += perCall) {
    const asked = Array.from({ length: perCall }, () => random.pick(rows)).flatMap((row) => {
      const origin = library.frame(row);
      const editor = random.pick(editors({ origin, random, isFree: () => true }));
      const edits: Edit[] = [];
      editor.grow(NO_EDIT, Infinity, CHOICES, (edit) => edits.push(edit));
      const canvas = new Canvas(origin);
      const chosen = random
        .shuffle(edits)
        .slice(0, 2 * EDITS_PER_FRAME)
        .filter(editor.isPossible)
        .slice(0, EDITS_PER_FRAME);
      return chosen.map((edit) => ({ row, edit, frame: canvas.show(edit).slice() }));
    });
    if (asked.length === 0) continue;
    const outputs = await witness.ask(
      columnsOf(
        library.layout,
        asked.map(({ frame }) => frame),
      ),
      asked.length,
    );
    const labels = witnessLabels(library.schema, outputs, asked.length, (i) => library.mask(asked[i].row));
    lessons.push(
      ...asked.map(({ row, edit }, i) => ({ row, edit, labels: labels.subarray(i * width, (i + 1) * width) })),
    );
  }
  return lessons;
}

/** The examples, mixed with the half of the lessons that the model gets most wrong. */
export async function withLessons(
  examples: Examples,
  lessons: Lesson[],
  library: Library,
  model: Model,
): Promise<Examples> {
  if (lessons.length === 0) return examples;
  const scratch = library.frame(0);
  const frameOf = ({ row, edit }: Lesson): Frame => {
    library.frame(row, scratch);
    edit.at.forEach((position, i) => (scratch[position] = edit.to[i]));
    return scratch;
  };
  const { scales } = model.vae.design;
  const { labels } = await model.encode(lessons.length, (i) => frameOf(lessons[i]));
  const misses = lessons.map((lesson, i) =>
    scales.reduce((sum, scale, j) => sum + (((labels[i * scales.length + j] - lesson.labels[j]) / scale) ** 2 || 0), 0),
  );
  const worst = [...lessons.keys()].sort((a, b) => misses[b] - misses[a]).slice(0, Math.ceil(lessons.length / 2));
  // A handful of lessons must not be repeated so often that they are learned by heart.
  const extra = Math.min(8 * worst.length, Math.ceil((examples.count * LESSON_SHARE) / (1 - LESSON_SHARE)));
  const lessonAt = (i: number): Lesson => lessons[worst[(i - examples.count) % worst.length]];
  return {
    count: examples.count + extra,
    frame: (i) => (i < examples.count ? examples.frame(i) : frameOf(lessonAt(i))),
    labelsOf: (i) => (i < examples.count ? examples.labelsOf(i) : lessonAt(i).labels),
  };
}
