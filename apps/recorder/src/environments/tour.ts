// The demo's questions: each goal in turn, asked of a moment that leaves room for it.

import { EventEmitter, once } from "node:events";
import type { Answer, Goal, Observer, RunSpec } from "@elsewise/client";
import { actionNamesOf, type Frame, frameAt, layoutOf, nest, type Random } from "@elsewise/gym";
import { actionName } from "@elsewise/interestingness";
import type { AnswerView } from "../terminal/answer.ts";

const GOALS: Goal[] = [
  { outcome: "value", direction: "down" },
  { outcome: "confidence", direction: "up" },
  { outcome: "riskiness", direction: "down" },
  { outcome: "value", direction: "up" },
  { outcome: "confidence", direction: "down" },
  { outcome: "riskiness", direction: "up" },
];

/** Moments are kept from the start as well as from the end, because a good agent no longer gets into trouble. */
const [EARLIEST, LATEST] = [100, 100];
const CANDIDATES = 16;

interface Moment {
  step: number;
  frame: Frame;
}

export interface Stop extends AnswerView {
  answer: Answer;
}

/** Answers for as long as they are asked for. */
export async function* tour(
  observer: Observer,
  run: string,
  spec: RunSpec,
  random: Random,
  signal: AbortSignal,
): AsyncGenerator<Stop> {
  const layout = layoutOf(spec.observation_space);
  const actions = actionNamesOf(spec.action_space).map((names, i, all) => ({
    ...names,
    name: actionName(i, all.length),
  }));
  const moments: Moment[] = [];
  const arrivals = new EventEmitter();
  const subscription = observer.subscribe({ topic: "steps", run, observations: true }, (event) => {
    const row = random.integer(event.count);
    moments.push({ step: event.from + row, frame: frameAt(layout, event.observations ?? [], row) });
    if (moments.length > EARLIEST + LATEST) moments.splice(EARLIEST, 1);
    arrivals.emit("moment");
  });
  const asking = { signal, wait: true };

  /** By the outcomes of the policy that will be asked about it. */
  const momentFor = async ({ outcome, direction }: Goal): Promise<Moment> => {
    if (direction === "change") return random.pick(moments);
    let best = { moment: moments[0], room: -Infinity };
    for (const moment of random.shuffle([...moments]).slice(0, CANDIDATES)) {
      const { outcomes } = await observer.assess(run, nest(layout, moment.frame), { ...asking, step: moment.step });
      const room = direction === "up" ? -outcomes[outcome] : outcomes[outcome];
      if (room > best.room) best = { moment, room };
    }
    return best.moment;
  };

  try {
    await once(arrivals, "moment", { signal });
    const { outcomes } = await observer.assess(run, nest(layout, moments[0].frame), asking);
    const goals = goalsFor(Object.keys(outcomes));
    for (let turn = 0; !signal.aborted; turn++) {
      const goal = goals[turn % goals.length];
      const { step, frame } = await momentFor(goal);
      const answer = await observer.explain(run, { step, goals: [goal] }, asking);
      yield { answer, layout, original: frame, outcomes: actions };
    }
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    subscription.close();
  }
}

/** An action with several factors is one outcome for each, "action[0]" and so on, and each has a lap of its own. */
function goalsFor(outcomes: string[]): Goal[] {
  const actions = outcomes.filter((name) => name.startsWith("action"));
  return actions.flatMap((outcome) => [{ outcome, direction: "change" }, ...GOALS]);
}
