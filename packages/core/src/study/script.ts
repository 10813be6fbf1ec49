// What one participant is shown, in order, and which responses are right.

import type { StudyCondition, StudyDesign, StudyScreen } from "@elsewise/client";
import { createRandom } from "@elsewise/gym";
import type { Case, Study } from "./folder.ts";

export interface Trial extends Pick<StudyScreen, "part" | "decision" | "text" | "choices"> {
  use: Case["use"] | "memory";
  /** The case's position in the study, and its step in the run. */
  case?: number;
  step?: number;
  /** Never sent to a participant. */
  right: { choice?: number; rating?: number };
}

const DECOYS = [
  ["accept", "reject"],
  ["buy", "sell"],
  ["heat", "cool"],
  ["open", "shut"],
];

export function conditionsOf({ wording, names, decisions }: StudyDesign): StudyCondition[] {
  const [words, kinds, truths] = [[...new Set(wording)], [...new Set(names)], [...new Set(decisions)]];
  return truths.flatMap((decisions) =>
    kinds.flatMap((names) => words.map((wording) => ({ wording, names, decisions }))),
  );
}

export function conditionKey({ wording, names, decisions }: StudyCondition): string {
  return `${wording} ${names} ${decisions}`;
}

export function scriptOf(
  { design, labels, cases }: Study,
  participant: number,
): { condition: StudyCondition; trials: Trial[] } {
  const conditions = conditionsOf(design);
  const condition = conditions[participant % conditions.length];
  const choices = labels[condition.names];
  const random = createRandom(design.seed, participant);

  const all = cases.map(({ step, side, part, use, texts }, index): Trial => {
    const shown = condition.decisions === "inverted" ? 1 - side : side;
    const common = { part, use, case: index, step };
    const decision = `The agent chose "${choices[shown]}".`;
    if (use !== "attention") {
      return part === "rate"
        ? { ...common, decision, text: texts[conditionKey(condition)], right: {} }
        : { ...common, choices, right: { choice: shown } };
    }
    const [choice, rating] = [random.integer(2), 1 + random.integer(2)];
    return part === "rate"
      ? { ...common, decision, text: `This case checks your attention. Please answer ${rating}.`, right: { rating } }
      : {
          ...common,
          choices,
          text: `This case checks your attention. Please choose "${choices[choice]}" and then ${rating}.`,
          right: { choice, rating },
        };
  });
  const main = (part: Trial["part"]): Trial[] =>
    random.shuffle(all.filter((one) => one.part === part && one.use !== "practice"));

  const decoys = DECOYS.filter((pair) => !pair.includes(choices[0].toLowerCase())).slice(0, 3);
  const pairs = random.shuffle([choices, ...decoys]);
  const memory: Trial = {
    part: "memory",
    use: "memory",
    choices: pairs.map(([one, other]) => `"${one}" and "${other}"`),
    right: { choice: pairs.indexOf(choices) },
  };
  return {
    condition,
    trials: [...all.filter(({ use }) => use === "practice"), ...main("rate"), ...main("test"), memory],
  };
}
