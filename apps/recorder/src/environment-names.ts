// The names that an imported run gets from its environment's id: a scene's, or those that the Python package knows.

import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { adapterFor, parse, type RunSpec, specSchema, withNames } from "@elsewise/client";
import { pythonArguments, pythonExecutable } from "@elsewise/core/simulator";
import { discrete, layoutOf, leafSpaces, nameFeatures, type Space } from "@elsewise/gym";
import { scenes } from "./scenes.ts";

/** A column's number, as in "obs_3", is nobody's name. */
const NUMBERED = /^(?:obs|observations?|states?)(?:[\s_./[-]?\d+\]?)?$/i;
const GYMNASIUM_ID = /-v\d+$/;
const TIMEOUT_MS = 60_000;

export function withSceneNames(spec: RunSpec): RunSpec {
  return withNames(spec, adapterFor(spec, { scenes }));
}

/** The spec to store. The user's own names stay, and a scene's are not stored, since it gives them to every reader. */
export async function withPublicNames(spec: RunSpec, warn: (message: string) => void): Promise<RunSpec> {
  const [observations, actions] = [unnumbered(spec.observation_space), structuredClone(spec.action_space)];
  const own = { ...spec, observation_space: observations, action_space: actions };
  if (adapterFor(spec, { scenes }).nameObservations) return own;
  const isNamed = layoutOf(observations).leaves.every(({ features }) => !/^(feature|layer) 0$/.test(features[0].name));
  const lacksNames = !isNamed || (actions && !("features" in actions));
  if (!lacksNames || !GYMNASIUM_ID.test(spec.env_id ?? "")) return spec;

  const known = await askPython(own).catch((error: Error & { stderr?: string }) => {
    const why = error.stderr?.trim().split("\n").at(-1) || error.message.split("\n")[0];
    warn(`${pythonExecutable()} could not look up the names of ${spec.env_id} (${why}): set ELSEWISE_PYTHON`);
  });
  if (!known) return spec;
  const hasFeatures = addNames(observations, known.observation_space);
  if (actions && known.action_space && !("features" in actions)) addNames(actions, known.action_space);
  return hasFeatures ? own : { ...spec, action_space: actions };
}

function unnumbered(given: Space): Space {
  const space = structuredClone(given);
  if (space.type !== "Box" || !space.features?.every(({ name }) => NUMBERED.test(name))) return space;
  return { ...space, features: space.features.map((feature, i) => ({ ...feature, name: `feature ${i}` })) };
}

/** Only public environments are made, so no code of the user's runs. */
async function askPython({ env_id, observation_space, action_space }: RunSpec): Promise<RunSpec> {
  const bare = (space: Space): Space => {
    const copy = structuredClone(space);
    const { leaves } = layoutOf(space);
    leafSpaces(copy).forEach(([, leaf], i) => {
      delete leaf.features;
      if (leaf.type === "Discrete") leaf.start ??= 0;
      else if (leaves[i].shape.length > 2) leaf.channels ??= leaves[i].grid?.cellStride === 1 ? "first" : "last";
    });
    return copy;
  };
  const asking = promisify(execFile)(pythonExecutable(), pythonArguments("environments"), { timeout: TIMEOUT_MS });
  const spaces = { observation_space: bare(observation_space), action_space: bare(action_space ?? discrete(1)) };
  asking.child.stdin?.on("error", () => undefined).end(JSON.stringify({ env_id, ...spaces }));
  const { observation_space: observations, action_space: actions } = JSON.parse((await asking).stdout);
  return parse(specSchema, { observation_space: observations, action_space: actions }, "the environment's names");
}

/** Writes into `space`, and returns whether there were any. */
function addNames(space: Space, known: Space): boolean {
  const given = leafSpaces(known).map(([, leaf]) => leaf.features);
  leafSpaces(space).forEach(([, leaf], i) => given[i] && Object.assign(leaf, nameFeatures(leaf, given[i])));
  return given.some(Boolean);
}
