// The study's first screen: what a participant will do, and the way in.

import type { StudyProgress } from "@elsewise/client";
import type { VNode } from "preact";

interface WelcomeProps extends Pick<StudyProgress, "task" | "screens"> {
  busy: boolean;
  onStart(): void;
  /** Present when somebody has left the study unfinished in this browser. */
  onResume?(): void;
}

export function Welcome({ task, screens, busy, onStart, onResume }: WelcomeProps): VNode {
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
        point, and carry on later in this browser.
      </p>
      {onResume && (
        <button class="primary" disabled={busy} onClick={onResume}>
          Carry on where I left off
        </button>
      )}
      <button class={onResume ? "" : "primary"} disabled={busy} onClick={onStart}>
        {onResume ? "Start as another person" : "Start"}
      </button>
    </main>
  );
}
