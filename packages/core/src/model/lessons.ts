// Learning from the witness: its verdicts on edited frames are training data, just where the model is wrong.

import { columnsOf } from "@elsewise/gym";
import { masksOf, outcomeRowsOf } from "../library/outcomes.ts";
import type { Library } from "../library/library.ts";
import { pastOf } from "../agent/recorded.ts";
import type { RunReader } from "../run/reader.ts";
import type { Witness } from "../agent/witness.ts";
import { type Mask, maskByRules } from "../world/masks/masks.ts";
import { maskRulesOf } from "../world/masks/rules.ts";
import type { Examples } from "./fit.ts";
import type { Model } from "./inference.ts";
import { frameOf, type Variation } from "./variations.ts";

interface Lesson extends Variation {
  y: Float64Array;
}

/** The witness is asked about this many frames at a time, or this many observation values. */
const [ASK_FRAMES, ASK_VALUES] = [256, 2 ** 19];
/** The share of each batch that the lessons make up. */
const LESSON_SHARE = 0.25;

export async function takeLessons(
  library: Library,
  witness: Witness,
  offered: Variation[],
  reader?: RunReader,
): Promise<Lesson[]> {
  const { layout, schema } = library;
  const rules = maskRulesOf(library);
  const maskOf = (variation: Variation): Mask | undefined =>
    rules && maskByRules(rules, schema, frameOf(library, variation), variation.edit, library.mask(variation.row));
  const variations = rules ? offered.filter(maskOf) : offered;
  const lessons: Lesson[] = [];
  const chunk = Math.min(ASK_FRAMES, Math.ceil(ASK_VALUES / layout.size));
  for (let start = 0; start < variations.length; start += chunk) {
    const asked = variations.slice(start, start + chunk);
    const columns = columnsOf(
      layout,
      asked.map((variation) => frameOf(library, variation)),
    );
    const masks = masksOf(schema, asked.length, (i) => maskOf(asked[i]));
    const steps = asked.map(({ row }) => library.steps[row]);
    const outputs = await witness.ask(columns, asked.length, {
      masks,
      ...(reader && (await pastOf(witness, reader, steps))),
    });
    const y = outcomeRowsOf(schema, { mask: masks, ...outputs }, {}, asked.length);
    lessons.push(
      ...asked.map((variation, i) => ({
        ...variation,
        y: y.subarray(i * schema.width, (i + 1) * schema.width),
      })),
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
  const { scales } = model.vae.design;
  const { y } = await model.encode(lessons.length, (i) => frameOf(library, lessons[i], scratch));
  const misses = lessons.map((lesson, i) =>
    scales.reduce((sum, scale, j) => sum + (((y[i * scales.length + j] - lesson.y[j]) / scale) ** 2 || 0), 0),
  );
  const worst = [...lessons.keys()].sort((a, b) => misses[b] - misses[a]).slice(0, Math.ceil(lessons.length / 2));
  // A handful of lessons must not be repeated so often that they are learned by heart.
  const extra = Math.min(8 * worst.length, Math.ceil((examples.count * LESSON_SHARE) / (1 - LESSON_SHARE)));
  const lessonAt = (i: number): Lesson => lessons[worst[(i - examples.count) % worst.length]];
  return {
    count: examples.count + extra,
    frame: (i) => (i < examples.count ? examples.frame(i) : frameOf(library, lessonAt(i), scratch)),
    yOf: (i) => (i < examples.count ? examples.yOf(i) : lessonAt(i).y),
  };
}
