// The participant's page. It knows the study's id and nothing else: no token, no run, no right answers.

import "../styles/base.css";
import "../styles/study.css";
import "../theme.ts";
import type { Participation, StudyProgress } from "@elsewise/client";
import { render, type VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { TOKEN_KEY } from "../token-key.ts";
import { ScreenView } from "./screen.tsx";
import { Welcome } from "./welcome.tsx";

const study = new URLSearchParams(location.hash.slice(1)).get("study") ?? "";
/** The tab's participant carries on through a reload. The browser's last one is offered the place that they left. */
const KEY = `elsewise.participant.${study}`;

function StudyPage(): VNode {
  const [progress, setProgress] = useState<StudyProgress>();
  const [failure, setFailure] = useState<{ message: string; retry(): void }>();
  const [busy, setBusy] = useState(false);

  const send = async (request: Omit<Participation, "study"> = {}): Promise<void> => {
    // Whoever sits at the researcher's browser must not be able to open the viewer.
    localStorage.removeItem(TOKEN_KEY);
    setBusy(true);
    try {
      const next = await post({ study, participant: sessionStorage.getItem(KEY) ?? undefined, ...request });
      remember(next);
      setProgress(next);
      setFailure(undefined);
    } catch (error) {
      setFailure({ message: (error as Error).message, retry: () => send(request) });
    }
    setBusy(false);
  };
  useEffect(() => void send(), []);
  const leave = (): void => {
    sessionStorage.removeItem(KEY);
    void send();
  };
  const handOver = (text: string): VNode => (
    <button class="link" disabled={busy} onClick={leave}>
      {text}
    </button>
  );

  if (failure) {
    return (
      <main>
        <h1>Something went wrong</h1>
        <p role="alert">{failure.message}</p>
        <button class="primary" disabled={busy} onClick={failure.retry}>
          Try again
        </button>
        {sessionStorage.getItem(KEY) && handOver("Back to the start")}
      </main>
    );
  }
  if (!progress) return <main />;
  const { task, screens, participant, screen } = progress;
  if (screen) {
    return (
      <>
        <ScreenView
          key={screen.index}
          {...{ task, screens, screen, busy }}
          onRespond={(response) => send({ response })}
        />
        <footer>{handOver("Not you? Go to the start")}</footer>
      </>
    );
  }
  if (participant) {
    return (
      <main>
        <h1>Thank you</h1>
        <p>Your answers are saved, and you can close this page.</p>
        {handOver("Start again as another person")}
      </main>
    );
  }
  const unfinished = localStorage.getItem(KEY);
  return (
    <Welcome
      {...{ task, screens, busy }}
      onStart={() => send({ join: true })}
      onResume={unfinished ? () => send({ participant: unfinished }) : undefined}
    />
  );
}

function remember({ participant, screen }: StudyProgress): void {
  if (!participant) return;
  sessionStorage.setItem(KEY, participant);
  if (screen) localStorage.setItem(KEY, participant);
  else if (localStorage.getItem(KEY) === participant) localStorage.removeItem(KEY);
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
