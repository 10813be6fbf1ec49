// The participant's page. It knows the study's id and nothing else: no token, no run, no right answers.

import "../styles/base.css";
import "../styles/study.css";
import "../theme.ts";
import type { Participation, StudyProgress } from "@elsewise/client";
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { ScreenView } from "./screen.tsx";

const study = new URLSearchParams(location.hash.slice(1)).get("study") ?? "";
/** Kept for the tab, so that a reload carries on and a new tab is a new participant. */
const KEY = `elsewise.participant.${study}`;

function StudyPage(): VNode {
  const [progress, setProgress] = useState<StudyProgress>();
  const [failure, setFailure] = useState<{ message: string; retry(): void }>();
  const [busy, setBusy] = useState(false);

  const send = async (request: Omit<Participation, "study"> = {}): Promise<void> => {
    setBusy(true);
    try {
      const next = await post({ study, participant: sessionStorage.getItem(KEY) ?? undefined, ...request });
      if (next.participant) sessionStorage.setItem(KEY, next.participant);
      setProgress(next);
      setFailure(undefined);
    } catch (error) {
      setFailure({ message: (error as Error).message, retry: () => send(request) });
    }
    setBusy(false);
  };
  useEffect(() => void send(), []);

  if (failure) {
    return (
      <main>
        <h1>Something went wrong</h1>
        <p role="alert">{failure.message}</p>
        <button class="primary" disabled={busy} onClick={failure.retry}>
          Try again
        </button>
      </main>
    );
  }
  if (!progress) return <main />;
  const { task, screens, participant, screen } = progress;
  if (screen) {
    return (
      <ScreenView
        key={screen.index}
        {...{ task, screens, screen, busy }}
        onRespond={(response) => send({ response })}
      />
    );
  }
  if (participant) {
    return (
      <main>
        <h1>Thank you</h1>
        <p>Your answers are saved, and you can close this page.</p>
      </main>
    );
  }
  return (
    <main>
      <h1>Understanding an agent's decisions</h1>
      <p>
        A computer program, the agent, looks at a situation and chooses between two options. You will see {screens - 1}{" "}
        such situations, the first two for practice.
      </p>
      <ol>
        <li>In the first part you see what the agent chose, with an explanation, and say how helpful that is.</li>
        <li>
          In the second part you see new situations, and{" "}
          {task === "predict" ? "predict what the agent chose" : "make the choice yourself"}.
        </li>
      </ol>
      <p>
        Your answers and their times are saved as you give them. Your name and address are not. You can stop at any
        point.
      </p>
      <button class="primary" disabled={busy} onClick={() => send({ join: true })}>
        Start
      </button>
    </main>
  );
}

async function post(request: Participation): Promise<StudyProgress> {
  if (!/^[0-9a-f]{32}$/.test(study))
    throw new Error("This link is incomplete. Please check that all of it was copied.");
  const init = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(request) };
  const reply = await fetch("study", init)
    .then((response) => response.json())
    .catch(() => undefined);
  if (!reply) throw new Error("The server does not answer. What you have answered so far is saved.");
  if (reply.error) throw new Error(`The server says: ${reply.error.message}.`);
  return reply;
}

addEventListener("hashchange", () => location.reload());
render(<StudyPage />, document.body);
