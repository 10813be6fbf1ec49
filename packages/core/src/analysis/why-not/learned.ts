// Trains an evidence checker on captioned frames. Its negatives swap a phrase's exclusive attribute.

import { compile, constantsOf, createLearner, initialWeights, type InputSpecs, type Tensors } from "@elsewise/engine";
import { createRandom, type Layout } from "@elsewise/gym";
import { topicOf, wordsOf } from "./captions.ts";
import type { Checker, Corpus } from "./evidence.ts";
import { lossOf, type Network, parametersOf, scores } from "./networks.ts";
import { type Region, regionsOf, TRAITS } from "./regions.ts";

export interface LearnedChecker {
  check: Checker;
  dispose(): Promise<void>;
}

const [UPDATES, UPDATES_A_CALL, FRAMES, PAIRS, RATE] = [800, 10, 32, 8, 0.01];
const [MOST_REGIONS, MOST_WORDS] = [512, 8];

export async function learnChecker(
  network: Network,
  layout: Layout,
  { phrases, examples }: Corpus,
  seed: number,
): Promise<LearnedChecker> {
  const random = createRandom(seed, 11);
  const read = regionsOf(
    layout,
    examples.map(({ frame }) => frame),
  );
  const kindIds = new Map<string, number>();
  const encode = (regions: Region[], grow: boolean): { kinds: Int32Array; traits: Float32Array } => {
    const count = Math.min(regions.length, MOST_REGIONS);
    const [kinds, traits] = [new Int32Array(count), new Float32Array(count * TRAITS)];
    for (let i = 0; i < count; i++) {
      kinds[i] = grow ? idOf(kindIds, regions[i].kind) : (kindIds.get(regions[i].kind) ?? 0);
      traits.set(regions[i].traits, i * TRAITS);
    }
    return { kinds, traits };
  };
  const scenes = examples.map(({ frame }) => encode(read(frame), true));
  // One more than the fullest frame has, so that a phrase can always be located nowhere.
  const regions = 1 + Math.max(...scenes.map(({ kinds }) => kinds.length));
  const wordIds = new Map<string, number>();
  const spelt = phrases.map(({ text }) =>
    wordsOf(text)
      .slice(0, MOST_WORDS)
      .map((word) => idOf(wordIds, word)),
  );
  const length = Math.max(1, ...spelt.map((words) => words.length));

  const specsOf = (frames: number, count: number): InputSpecs => ({
    kinds: { shape: [frames, regions], dtype: "int32" },
    traits: { shape: [frames, regions, TRAITS] },
    words: { shape: [frames, count, length], dtype: "int32" },
  });
  const feed = (
    rows: { scene: (typeof scenes)[number]; ids: number[] }[],
  ): Record<string, Int32Array | Float32Array> => {
    const count = rows[0].ids.length;
    const [kinds, traits] = [new Int32Array(rows.length * regions), new Float32Array(rows.length * regions * TRAITS)];
    const words = new Int32Array(rows.length * count * length);
    rows.forEach(({ scene, ids }, row) => {
      kinds.set(scene.kinds.subarray(0, regions), row * regions);
      traits.set(scene.traits.subarray(0, regions * TRAITS), row * regions * TRAITS);
      ids.forEach((id, i) => words.set(spelt[id], (row * count + i) * length));
    });
    return { kinds, traits, words };
  };

  const topics = phrases.map(({ text }) => topicOf(text));
  const twins = topics.map((topic) => topics.flatMap((other, id) => (other === topic ? id : [])));
  const everyId = phrases.map((_, id) => id);
  const lessons = examples.flatMap(({ phrases: own }, i) => {
    const mentioned = new Set(own);
    return own.length > 0 && own.length < phrases.length ? [{ scene: scenes[i], own, mentioned }] : [];
  });
  const draw = (): Parameters<typeof feed>[0][number] => {
    const { scene, own, mentioned } = random.pick(lessons);
    const real = Array.from({ length: PAIRS }, () => random.pick(own));
    const swapped = real.map((id, i) => {
      // Swaps alone never show a scene with nothing of the topic in it, so some negatives are any other phrase.
      const swaps = i % 4 === 3 ? [] : twins[id].filter((twin) => !mentioned.has(twin));
      return random.pick(swaps.length > 0 ? swaps : everyId.filter((other) => !mentioned.has(other)));
    });
    return { scene, ids: [...real, ...swapped] };
  };

  const parameters = parametersOf(network, kindIds.size + 1, wordIds.size + 1);
  const start = initialWeights(parameters, random.normal);
  const learner = await createLearner(parameters, start, lossOf.bind(null, network), specsOf(FRAMES, 2 * PAIRS));
  for (let done = 0; lessons.length > 0 && done < UPDATES; done += UPDATES_A_CALL) {
    const rates = Array.from({ length: UPDATES_A_CALL }, (_, i) => {
      const share = (done + i + 1) / UPDATES;
      return RATE * Math.min(20 * share, 1 - share);
    });
    await learner.update(feed(Array.from({ length: UPDATES_A_CALL * FRAMES }, draw)), rates);
  }
  const weights = await learner.weights();
  await learner.dispose();

  const judge = (inputs: Tensors): Tensors => ({ scores: scores(network, constantsOf(parameters, weights), inputs) });
  const program = await compile(judge, specsOf(1, 1));
  return {
    async check(frame, candidates) {
      const scene = encode(read(frame), false);
      const runs = candidates.map((id) => program.run(feed([{ scene, ids: [id] }])));
      return (await Promise.all(runs)).map((outputs) => outputs.scores[0]);
    },
    dispose: () => program.dispose(),
  };
}

/** Numbers names from 1, in the order that they are met. */
function idOf(ids: Map<string, number>, name: string): number {
  if (!ids.has(name)) ids.set(name, ids.size + 1);
  return ids.get(name) ?? 0;
}
