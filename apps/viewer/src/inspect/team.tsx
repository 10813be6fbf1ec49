// Moves between the agents of a team, and stays at the same moment of their game.

import type { VNode } from "preact";
import { Segments, Select } from "../parts/controls.tsx";
import { useView } from "../remote.ts";
import { linkTo, route } from "../route.ts";
import type { Run } from "../run.ts";

const MOST_BUTTONS = 4;

/** Where the last switch led, and from which turn. Agents that take turns would otherwise drift back with each switch. */
let arrival: { run: string; step: number; turn: number } | undefined;

export function TeamSwitch({ run, step }: { run: Run; step: number }): VNode | null {
  const turn = arrival?.run === run.name && arrival.step === step ? arrival.turn : undefined;
  const params = run.spec.team === undefined ? undefined : { step, turn };
  const { data, stale } = useView(run.name, "team", params, { delayMs: 100, refresh: run.indexed });
  if (!data || data.agents.length < 2) return null;

  const choose = (agent: string): void => {
    const to = data.agents.find((one) => one.agent === agent);
    if (!to || stale) return;
    arrival = { run: to.run, step: to.step, turn: data.turn };
    // Another run may have other features and outcomes, so the question stays behind.
    const { ask, mode } = to.run === run.name ? route.get() : { ask: undefined, mode: undefined };
    location.hash = linkTo(undefined, { run: to.run, step: to.step, ask, mode });
  };
  const Choice = data.agents.length > MOST_BUTTONS ? Select : Segments;
  const options = data.agents.map(({ agent }) => [agent, agent] as const);
  return (
    <div class="row" aria-busy={stale}>
      <Choice label="Agent" value={data.agent} options={options} onChange={choose} />
      <span class="muted">turn {data.agents.find(({ agent }) => agent === data.agent)?.turn}</span>
    </div>
  );
}
