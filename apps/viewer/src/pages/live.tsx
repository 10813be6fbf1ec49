// Standing questions, and the feed of their answers while the agent runs.

import { type Answer, type Goal, goalSchema, guessedIn } from "@elsewise/client";
import { frameAt } from "@elsewise/gym";
import { formatNumber, formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import * as z from "zod";
import { useFrame } from "../inspect/explain.tsx";
import { GoalFields, goalFor } from "../inspect/goals.tsx";
import { count, NumberField, Select } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import { EvidenceBadge, Outcomes } from "../parts/outcomes.tsx";
import { SceneView } from "../parts/scene.tsx";
import { useView } from "../remote.ts";
import { amend, linkTo, parsed, route } from "../route.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";

const watchSchema = z.object({
  goal: goalSchema,
  when: z.object({ outcome: z.string(), side: z.enum(["above", "below"]), level: z.number() }).optional(),
  seconds: z.number().min(0.01),
});
type Watch = z.infer<typeof watchSchema>;

interface Entry {
  id: number;
  at: Date;
  goal: Goal;
  answer: Answer;
}

const KEPT = 40;
const PACES = [1, 3, 10, 60].map((seconds) => [seconds, `every ${seconds} s at most`] as const);
let entries = 0;

export function LivePage({ run }: { run: Run }): VNode {
  const text = route.use().watch;
  const watches = useMemo(() => parsed(z.array(watchSchema).max(16), text) ?? [], [text]);
  const setWatches = (next: Watch[]): void => amend({ watch: next.length > 0 ? JSON.stringify(next) : undefined });
  const [feed, setFeed] = useState<Entry[]>([]);
  const [held, hold] = useState<Entry[]>();
  const [lost, setLost] = useState(0);
  const [problem, setProblem] = useState<string>();

  useEffect(() => {
    setProblem(undefined);
    const subscriptions = watches.map(({ goal, when, seconds }) => {
      const condition = when && { outcome: when.outcome, [when.side]: when.level };
      return observer.subscribe(
        {
          topic: "answers",
          run: run.name,
          question: { goals: [goal] },
          when: condition,
          every_ms: Math.round(1000 * seconds),
        },
        (answer, missed) => {
          setFeed((old) => [{ id: entries++, at: new Date(), goal, answer }, ...old.slice(0, KEPT - 1)]);
          setLost((old) => old + missed);
        },
        ({ message }) => setProblem(message),
      );
    });
    return () => subscriptions.forEach(({ close }) => close());
  }, [watches]);

  if (run.outcomes.length === 0) return <Notice title="This run has no outcomes to ask about" />;
  const waiting = (): VNode => {
    if (run.info.state !== "live")
      return <Notice title="This run is not live">Standing questions are answered as new steps arrive.</Notice>;
    if (watches.length === 0)
      return (
        <Notice title="No standing questions yet">
          Add one above, and its answers arrive here while the agent runs.
        </Notice>
      );
    return (
      <Notice
        busy
        title={run.info.model ? "Waiting for a step that qualifies" : "Waiting for the model's first version"}
      />
    );
  };
  return (
    <div class="page wide">
      <div class="row heading">
        <h1>Standing questions</h1>
        <span class="spacer" />
        {lost > 0 && <span class="warn">{count(lost)} skipped</span>}
        {feed.length > 0 && <button onClick={() => hold(held ? undefined : feed)}>{held ? "Resume" : "Pause"}</button>}
      </div>
      <WatchForm run={run} onAdd={(watch) => setWatches([...watches, watch])} />
      <div class="chips">
        {watches.map((watch, i) => (
          <button key={i} aria-pressed title="Stop asking" onClick={() => setWatches(watches.toSpliced(i, 1))}>
            {describe(run, watch)} <Icon name="close" />
          </button>
        ))}
      </div>
      {problem && (
        <p class="bad" role="alert">
          {problem}
        </p>
      )}
      {feed.length === 0 ? (
        waiting()
      ) : (
        <ol class="feed">
          {(held ?? feed).map((entry) => (
            <FeedEntry key={entry.id} run={run} {...entry} />
          ))}
        </ol>
      )}
    </div>
  );
}

function WatchForm({ run, onAdd }: { run: Run; onAdd(watch: Watch): void }): VNode {
  const [watch, setWatch] = useState<Watch>({ goal: goalFor(run.outcomes[0]), seconds: 3 });
  const { goal, when, seconds } = watch;
  const numeric = run.outcomes.filter(({ categorical }) => !categorical);
  const choose = (outcome: string | undefined): void => {
    const { low = 0, high = 0 } = run.outcome(outcome ?? "") ?? {};
    const level = +((low + high) / 2).toPrecision(2);
    setWatch({ ...watch, when: outcome === undefined ? undefined : { outcome, side: "above", level } });
  };
  return (
    <div class="card row watch">
      Whenever
      <Select
        label="Condition"
        value={when?.outcome}
        options={[[undefined, "there is a new step"], ...numeric.map(({ name }) => [name, name] as const)]}
        onChange={choose}
      />
      {when && (
        <>
          <Select
            label="Side"
            value={when.side}
            options={[
              ["above", "is above"],
              ["below", "is below"],
            ]}
            onChange={(side) => setWatch({ ...watch, when: { ...when, side } })}
          />
          <NumberField
            label="Level"
            value={when.level}
            onChange={(level = 0) => setWatch({ ...watch, when: { ...when, level } })}
          />
        </>
      )}
      ask for
      <GoalFields outcomes={run.outcomes} goal={goal} onChange={(next) => setWatch({ ...watch, goal: next })} />
      <Select label="Pace" value={seconds} options={PACES} onChange={(next) => setWatch({ ...watch, seconds: next })} />
      <button class="primary" onClick={() => onAdd(watch)}>
        Add
      </button>
    </div>
  );
}

function describe(run: Run, { goal: { outcome, direction, by, to }, when }: Watch): string {
  const target = typeof to === "number" ? formatValue(to, run.outcome(outcome)) : to;
  const wish = [run.title(outcome), target === undefined ? direction : `to ${target}`, by && `by ${formatNumber(by)}`];
  return [...wish, when && `when ${when.outcome} is ${when.side} ${formatNumber(when.level)}`]
    .filter(Boolean)
    .join(" ");
}

function FeedEntry({ run, at, goal, answer }: { run: Run } & Entry): VNode {
  const { step = 0 } = answer;
  const found = answer.found ? answer : undefined;
  const changed = useFrame(run, found);
  const observations = useView(run.name, "observation", { step }).data;
  const actual = useMemo(() => observations && frameAt(run.layout, observations, 0), [observations]);
  return (
    <li>
      <a class="card" href={linkTo(undefined, { step, mode: "explain", ask: JSON.stringify({ goals: [goal] }) })}>
        <div>{actual && <SceneView run={run} frame={actual} against={changed} small="exact" />}</div>
        <div>
          {actual && changed && (
            <SceneView run={run} frame={changed} against={actual} changes={found?.changes} small="exact" />
          )}
        </div>
        <div>
          <small class="row">
            {at.toLocaleTimeString()} · step {count(step)}
            {found && <EvidenceBadge evidence={found.evidence} />}
          </small>
          <p class={found ? "told" : "told muted"}>{answer.text}</p>
          <Outcomes
            run={run}
            before={answer.before}
            after={found?.after}
            predicted={found && guessedIn(found)}
            goals={[goal.outcome]}
          />
        </div>
      </a>
    </li>
  );
}
