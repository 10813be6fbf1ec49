// Standing questions, and the feed of their answers while the agent runs.

import { type Answer, type Goal, guessedIn } from "@elsewise/client";
import { frameAt } from "@elsewise/gym";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useFrame } from "../inspect/explain.tsx";
import { AnswerLink } from "../kept.tsx";
import { count } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { Notice } from "../parts/notice.tsx";
import { EvidenceBadge, Outcomes } from "../parts/outcomes.tsx";
import { SceneView } from "../parts/scene.tsx";
import { useView } from "../remote.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";
import { useWatches, WatchForm, watchText } from "./watches.tsx";

interface Entry {
  id: number;
  at: Date;
  goal: Goal;
  answer: Answer;
}

const KEPT = 40;
/** By run, so that the answers are still there after a look at one of them. */
const feeds = new Map<string, Entry[]>();
let entries = 0;

export function LivePage({ run }: { run: Run }): VNode {
  const [watches, setWatches] = useWatches(run);
  const [feed, setFeed] = useState(feeds.get(run.name) ?? []);
  feeds.set(run.name, feed);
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
      <WatchForm run={run} watches={watches} onAdd={(watch) => setWatches([...watches, watch])} />
      <div class="chips">
        {watches.map((watch, i) => (
          <button key={i} aria-pressed title="Stop asking" onClick={() => setWatches(watches.toSpliced(i, 1))}>
            {watchText(run, watch)} <Icon name="close" />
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

function FeedEntry({ run, at, goal, answer }: { run: Run } & Entry): VNode {
  const { step = 0 } = answer;
  const found = answer.found ? answer : undefined;
  const changed = useFrame(run, found);
  const observations = useView(run.name, "observation", { step }).data;
  const actual = useMemo(() => observations && frameAt(run.layout, observations, 0), [observations]);
  return (
    <li>
      <AnswerLink class="card" run={run} step={step} question={{ goals: [goal] }} answer={answer}>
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
      </AnswerLink>
    </li>
  );
}
