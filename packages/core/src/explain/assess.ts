// The outcomes of one observation, all from one source: the agent, else the recording, else the model.

import type { Assessment } from "@elsewise/client";
import type { Agent } from "../agent/agent.ts";
import { editBetween } from "../library/edit.ts";
import { maskedAgent } from "../world/masks/masks.ts";
import { actedBy } from "./acted.ts";
import type { LoadedSnapshot } from "./loaded.ts";
import type { Moment } from "./moment.ts";

/** `given` is the observation's own moment. `lent` gives the context: a step's, or the same again. */
export async function assessmentOf(
  loaded: LoadedSnapshot,
  given: Moment,
  lent: Moment,
  agent: Agent | undefined,
): Promise<Assessment> {
  const edit = editBetween(lent.origin, given.origin);
  const { origin, recorded, policy, acted } = edit.at.length === 0 ? lent : given;
  const by = (evidence: Assessment["evidence"], version: number | null, y: Float64Array): Assessment => {
    const outcomes = loaded.valuesOf(y);
    const actor = acted && { acted: actedBy(acted, version, outcomes, loaded.outcomes) };
    return { outcomes, evidence, policy_version: version, ...actor };
  };
  if (agent) {
    const masked = await maskedAgent(agent, loaded.library, lent, loaded.maskFunction());
    return by("agent", agent.version, await masked.ask([edit]));
  }
  // What an agent with memory gave at one step is no evidence after the past of another.
  const isRecorded = !loaded.library.cases.remembers || (edit.at.length === 0 && lent.context.step !== undefined);
  if (isRecorded && recorded && (policy !== undefined || loaded.policy === null) && recorded.some(Number.isFinite))
    return by("recorded", policy ?? loaded.policy, recorded);
  const { home } = await loaded.neededModel().guideAt({ ...lent, origin, step: lent.context.step });
  return by("model", loaded.policy, home.y);
}
