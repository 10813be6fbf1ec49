// Builds a study from a run: its cases, and their pictures and sentences under each condition.

import type { CheckedViewParams, StudyCondition } from "@elsewise/client";
import { createRandom, flatten, type Frame, type Layout, type Picture } from "@elsewise/gym";
import { cardSvg, panelsOf, type Ranges } from "@elsewise/gym/picture";
import { changesBetween, sentence } from "../analysis/index.ts";
import type { Explainer } from "../explain/index.ts";
import { type Candidate, casesOn, decisionOf } from "./cases.ts";
import { type Case, StudyFolder } from "./folder.ts";
import { conditionKey, conditionsOf } from "./script.ts";

/** What the cases of each side are for. One side lends its spare two to the first part, the other to the second. */
const EACH_PART = 8;
const usesOf = (side: number): Pick<Case, "part" | "use">[] => [
  ...(["practice", "attention"] as const).map((use) => ({ part: side === 0 ? "rate" : "test", use }) as const),
  ...(["rate", "test"] as const).flatMap((part) => Array(EACH_PART).fill({ part, use: "case" })),
];

/** The run that a study is built from, and how its observations are shown. */
export interface StudySource {
  folder: string;
  layout: Layout;
  ranges: Ranges;
  /** `null` where no adapter draws. */
  draw(frames: Frame[]): Promise<(Picture | null)[]>;
}

export async function buildStudy(
  source: StudySource,
  explainer: Explainer,
  id: string,
  given: Omit<CheckedViewParams<"create_study">, "id">,
): Promise<StudyFolder> {
  const decision = decisionOf(explainer, given.outcome);
  const design = { ...given, outcome: decision.outcome };
  const layouts = { familiar: source.layout, neutral: neutralised(source.layout) };
  const labels = { familiar: decision.labels, neutral: ["option 1", "option 2"] };
  const typical = typicalOf(explainer.library);

  const tell = ({ frame, answer }: Candidate, side: number, { wording, names, decisions }: StudyCondition): string => {
    const [layout, shown] = [layouts[names], decisions === "inverted" ? 1 - side : side];
    const counterfactual = flatten(source.layout, answer.observation);
    const action = {
      name: "action",
      categorical: true,
      low: 0,
      high: 1,
      deviation: 0,
      labels: { 0: labels[names][0], 1: labels[names][1] },
    };
    return sentence({
      layout,
      original: frame,
      counterfactual,
      changes: changesBetween(layout, frame, counterfactual),
      goals: [{ outcome: "action", to: 1 - shown }],
      before: { action: shown },
      after: { action: 1 - shown },
      outcomes: [action],
      evidence: answer.evidence,
      style: wording,
      ...typical,
    });
  };

  const [cases, frames]: [Case[], Frame[]] = [[], []];
  for (const side of [0, 1]) {
    const uses = usesOf(side);
    const found = await casesOn(explainer, decision, side, uses.length, createRandom(design.seed, side));
    found.forEach((candidate, i) => {
      const texts = conditionsOf(design).map((condition) => [
        conditionKey(condition),
        tell(candidate, side, condition),
      ]);
      cases.push({ step: candidate.step, side, ...uses[i], texts: Object.fromEntries(texts) });
      frames.push(candidate.frame);
    });
  }

  const drawn = design.names.includes("familiar") ? await source.draw(frames) : [];
  const pictures = design.names.map((names) => {
    const cards = frames.map((frame, i) => {
      // The domain's own picture would give the neutral names away.
      const look = { ranges: source.ranges, picture: names === "familiar" ? drawn[i] : null };
      return cardSvg({ sides: [{ panels: panelsOf(layouts[names], frame, look) }] });
    });
    return [names, cards];
  });
  const study = { id, created: Date.now(), closed: false, design, labels, cases };
  return StudyFolder.create(source.folder, study, Object.fromEntries(pictures));
}

function neutralised(layout: Layout): Layout {
  let count = 0;
  const next = (): string => (count++ < 26 ? String.fromCharCode(64 + count) : String(count));
  const leaves = layout.leaves.map((leaf, i) => ({
    ...leaf,
    name: leaf.name && `part ${i + 1}`,
    features: leaf.features.map(({ categorical, words }) => {
      const name = `${leaf.grid ? "mark" : "feature"} ${next()}`;
      return { name, categorical, ...(words?.thing && { words: { thing: name } }) };
    }),
  }));
  return { ...layout, leaves };
}

/** The mean and deviation of each element, which tell a causal sentence what counts as high or low. */
function typicalOf(library: Explainer["library"]): { middle: Frame; spread: Frame } {
  const count = Math.min(256, library.count);
  const [sums, squares] = [0, 1].map(() => new Float64Array(library.frame(0).length));
  for (let i = 0; i < count; i++) {
    library.frame(Math.floor((i * library.count) / count)).forEach((value, at) => {
      sums[at] += value / count;
      squares[at] += (value * value) / count;
    });
  }
  return { middle: sums, spread: squares.map((square, at) => Math.sqrt(Math.max(0, square - sums[at] ** 2))) };
}
