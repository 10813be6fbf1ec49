// The main view: a moment of the run, a question about it, and the answer.

import { type Question, questionSchema } from "@elsewise/client";
import type { VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { useKeys } from "../keys.ts";
import { Segments } from "../parts/controls.tsx";
import { Notice, Problem } from "../parts/notice.tsx";
import { amend, parsed, route, wholeIn } from "../route.ts";
import type { Run } from "../run.ts";
import { Compare } from "./compare.tsx";
import { Edit } from "./edit.tsx";
import { Explain } from "./explain.tsx";
import { goalFor } from "./goals.tsx";
import { useMoment } from "./moments.ts";
import { TimelinePanel } from "./timeline.tsx";
import { actionsOf, WhyNot } from "./why-not.tsx";

export function InspectPage({ run }: { run: Run }): VNode {
  const { step: given, mode, ask } = route.use();
  const step = wholeIn(given) ?? run.latest;
  const { moment, error } = useMoment(run, step);
  const [playing, setPlaying] = useState(false);
  // The newest episode of a live run keeps changing, and the view must not.
  useLayoutEffect(() => (run.reading ? undefined : amend({ step })), [given, run.reading]);

  const asked = useMemo(() => parsed(questionSchema, ask), [ask]);
  const first = run.outcomes.at(0);
  const question = asked ?? { goals: first ? [goalFor(first, moment?.outcomes[first.name])] : [] };
  // A link to an answer holds its question, since the default one changes as the run grows.
  const isAsking = mode !== undefined && first !== undefined && moment?.step === step;
  useLayoutEffect(() => (isAsking && !ask ? amend({ ask: JSON.stringify(question) }) : undefined), [isAsking, ask]);
  const setQuestion = (next: Question): void => amend({ ask: JSON.stringify(next) });
  const enter = (next: string | undefined): void => {
    setPlaying(false);
    amend({ mode: next, ask: next && first ? JSON.stringify(question) : ask });
  };
  const flipped = { up: "down", down: "up", steady: "steady", change: "change" } as const;
  const hasActions = actionsOf(run).length > 0;
  useKeys({
    enter: () => enter("explain"),
    c: () => enter("compare"),
    e: () => enter("edit"),
    w: hasActions ? () => enter("why") : undefined,
    escape: () => enter(undefined),
    f: () =>
      setQuestion({
        ...question,
        goals: question.goals.map((goal) => ({ ...goal, direction: goal.direction && flipped[goal.direction] })),
      }),
  });

  if (error && error.code !== "unavailable") {
    return (
      <Notice tone="bad" title="This step cannot be shown">
        <p>{error.message}</p>
        <button onClick={() => amend({ step: run.latest })}>Go to the latest episode</button>
      </Notice>
    );
  }
  if (!moment) return error ? <Problem error={error} /> : <Notice busy title="Opening the run" />;

  const options: [string, string][] = [
    ["explain", "Explain"],
    ["compare", "Compare"],
    ["edit", "Edit"],
  ];
  if (hasActions) options.push(["why", "Why not"]);
  const current = options.find(([name]) => name === mode && first)?.[0];
  const modes = <Segments label="Mode" value={current ?? "explain"} options={options} onChange={enter} />;
  const props = { run, moment, question, setQuestion, modes, resting: !playing && moment.step === step };
  return (
    <div class="inspect">
      {current === "compare" ? (
        <Compare {...props} />
      ) : current === "edit" ? (
        <Edit {...props} />
      ) : current === "why" ? (
        <WhyNot {...props} />
      ) : (
        <Explain {...props} active={current === "explain"} onAsk={() => enter("explain")} />
      )}
      <TimelinePanel run={run} step={step} moment={moment} playing={playing} setPlaying={setPlaying} />
    </div>
  );
}
