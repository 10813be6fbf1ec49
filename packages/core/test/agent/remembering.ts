// Small worlds whose agents need a memory, and runs of them.

import { box, columnsOf, createRandom, discrete, flatten, frameAt, layoutOf } from "@elsewise/gym";
import { RunWriter } from "../../src/run/index.ts";
import { BALL, BAT, draw, SIDE, stateAt } from "../kinds/court.ts";

export const [KEY_UNTIL, PIT, DOOR] = [4, 10, 18];
export const [RED, GREEN, CRATE] = [1, 2, 3];
const [LEFT, RIGHT, JUMP] = [0, 1, 2];
const THINGS = { 0: "floor", 1: "red key", 2: "green key", 3: "crate", 4: "pit", 5: "door" };

/** A corridor that scrolls past, 3 cells by 5. A key goes by, then a pit to jump. At the door, green means left. */
export function corridor() {
  let time, things, hasJumped;
  const seen = () => {
    const cells = Array(15).fill(0);
    for (const [at, column, id] of things) if (at >= time && at < time + 3) cells[(2 - at + time) * 5 + column] = id;
    return [0, 1, 2].map((row) => cells.slice(5 * row, 5 * row + 5));
  };
  return {
    id: "Corridor-v0",
    observationSpace: box([3, 5], { dtype: "uint8", features: [{ name: "thing", categorical: true, labels: THINGS }] }),
    actionSpace: discrete(3, { features: [{ name: "action", labels: { 0: "left", 1: "right", 2: "jump" } }] }),
    reset({ seed }) {
      const { integer, pick } = createRandom(seed);
      const crates = [7, 14].map((at) => [at + integer(2), integer(5), CRATE]);
      things = [[KEY_UNTIL, integer(5), pick([RED, GREEN])], [PIT, 2, 4], [DOOR, 2, 5], ...crates];
      [time, hasJumped] = [0, false];
      return { observation: seen() };
    },
    step(action) {
      hasJumped ||= time === PIT && action === JUMP;
      const terminated = time++ === DOOR;
      const isRight = action === (things[0][2] === GREEN ? LEFT : RIGHT);
      return {
        observation: seen(),
        reward: 100 * Number(terminated && isRight && hasJumped),
        terminated,
        truncated: false,
      };
    },
  };
}

/** It remembers the key, and never jumps. */
export const WALKER = withMemory(corridor().observationSpace, 1, (frame, [held]) => {
  const key = frame.includes(GREEN) ? 1 : frame.includes(RED) ? -1 : held;
  const value = frame[12] === 5 ? key : 0;
  return { state: [key], value, logits: [2 * value - 1, 0, -9] };
});

/** A puck of which only the place is seen, beside some noise. */
export function puck() {
  let random, place, speed, time;
  const seen = () => [place, random.uniform()];
  return {
    id: "Puck-v0",
    observationSpace: box([2], { features: [{ name: "place" }, { name: "noise" }] }),
    actionSpace: discrete(2),
    reset({ seed }) {
      random = createRandom(seed);
      [place, speed, time] = [random.normal(), 0, 0];
      return { observation: seen() };
    },
    step() {
      speed = 0.5 * speed - 0.05 * place + 0.2 * random.normal();
      place += speed;
      return { observation: seen(), reward: 0, terminated: ++time === 30, truncated: false };
    },
  };
}

/** Its value is how far the puck lies beyond a fading mean of its places. */
export const TRACKER = withMemory(puck().observationSpace, 1, ([place], [mean]) => ({
  state: [0.7 * mean + 0.3 * place],
  value: place - mean,
  logits: [0, place - mean],
}));

/** A ball and a bat on a screen, one frame at a time. The bat wanders, and actions 2 and 3 push it up and down. */
export function court() {
  let episode, time, pushed;
  const seen = () => {
    const state = stateAt(episode, time);
    return draw({ ...state, bat: Math.max(4, Math.min(32, state.bat + pushed)) });
  };
  return {
    id: "Court-v0",
    observationSpace: box([SIDE, SIDE], { dtype: "uint8" }),
    actionSpace: discrete(4),
    reset({ seed }) {
      [episode, time, pushed] = [seed, 0, 0];
      return { observation: seen() };
    },
    step(action) {
      pushed += [0, 0, -2, 2][action];
      return { terminated: ++time === 20, observation: seen(), reward: 0, truncated: false };
    },
  };
}

/** It acts on whether its bat has just come down, and values the ball's being far to the right. */
export const PLAYER = withMemory(court().observationSpace, 1, (frame, [before]) => {
  const top = Math.floor(frame.indexOf(BAT) / SIDE);
  return { state: [top], value: frame.indexOf(BALL) % SIDE, logits: [0, top > before ? 1 : -1, -9, -9] };
});

/** `think(frame, state)` gives one row's outputs and next `state`. `after(frames)` is that for an episode's last. */
function withMemory(space, size, think) {
  const layout = layoutOf(space);
  const step = async (columns, count, states) => {
    const rows = Array.from({ length: count }, (_, i) =>
      think(frameAt(layout, columns, i), states.subarray(i * size, (i + 1) * size)),
    );
    const column = (name) => Float32Array.from(rows.flatMap((row) => row[name]));
    return { outputs: { value: column("value"), logits: column("logits") }, states: column("state") };
  };
  return {
    version: null,
    memory: { size, step },
    ask: async (columns, count, call) =>
      (await step(columns, count, call?.states ?? new Float32Array(count * size))).outputs,
    after: (frames) => frames.reduce(({ state }, frame) => think(frame, state), { state: Array(size).fill(0) }),
  };
}

/** The steps of some episodes, as a batch, and each one's frames. Episode i has the seed i. */
export function played(env, agent, count) {
  const layout = layoutOf(env.observationSpace);
  const [rows, episodes] = [[], []];
  for (let seed = 0; seed < count; seed++) {
    const frames = [];
    for (let now = env.reset({ seed }); !now.terminated;) {
      frames.push(flatten(layout, now.observation));
      const { value, logits } = agent.after(frames);
      const action = logits.indexOf(Math.max(...logits));
      now = env.step(action);
      rows.push({ ...now, seed, time: frames.length - 1, value, logits, action });
    }
    episodes.push(frames);
  }
  const column = (Type, name) => Type.from(rows.flatMap((row) => row[name]));
  const steps = {
    count: rows.length,
    observations: columnsOf(layout, episodes.flat()),
    actions: column(Float64Array, "action"),
    rewards: column(Float64Array, "reward"),
    terminations: column(Uint8Array, "terminated"),
    truncations: column(Uint8Array, "truncated"),
    episodes: column(Uint32Array, "seed"),
    times: column(Uint32Array, "time"),
    policies: new Uint32Array(rows.length),
    seeds: column(Float64Array, "seed"),
    outputs: { value: column(Float32Array, "value"), logits: column(Float32Array, "logits") },
    custom: {},
  };
  const spec = { observation_space: env.observationSpace, action_space: env.actionSpace, policy_kind: "recurrent" };
  return { layout, spec, steps, episodes };
}

export async function recorded(folder, env, agent, count) {
  const run = played(env, agent, count);
  const writer = await RunWriter.open(folder, run.spec);
  await writer.append(run.steps);
  await writer.close();
  return run;
}
