// Which agent of a team had to act otherwise. Each is searched in turn, and the others answer by their own policies.

import { ElsewiseError, type Playable, type Rescue, type RescueAnswer, type RescueQuery } from "@elsewise/client";
import { actionNamesOf, flatten, type Layout, layoutOf, nest } from "@elsewise/gym";
import { formatValue } from "@elsewise/gym/picture";
import { movesIn, type Part, turnOf } from "../run/team.ts";
import { isSameAction, rowsOf } from "../simulator/actions.ts";
import { type Player, playerOf } from "../simulator/player.ts";
import { Simulator } from "../simulator/simulator.ts";
import type { Teammates } from "../simulator/teammates.ts";
import { rescue, type RescueOptions } from "./rescue.ts";

type Found = Rescue & Required<Pick<Rescue, "team">>;

/** `player` is the agent whose episode it is, and whose return is to change. */
export async function rescueTeam(
  simulator: Simulator,
  teammates: Teammates,
  player: Player,
  query: RescueQuery,
  options: RescueOptions,
): Promise<RescueAnswer> {
  const deadline = performance.now() + (query.timeout_ms ?? Infinity);
  // The others' steps may have arrived since it was last read.
  simulator.episodes.forget(query.episode);
  const [own, ...others] = await partsOf(simulator, teammates, query.episode);
  const within = (searches: number): number | undefined =>
    query.timeout_ms && Math.max(1, (deadline - performance.now()) / searches);
  const told = (part: Part): RescueOptions["names"] => ({
    episode: query.episode,
    agent: own.agent,
    actor: part === own ? "it" : part.agent,
  });

  const ownQuery = { ...query, timeout_ms: within(1 + others.length) };
  const first = await rescue(simulator, player, ownQuery, { ...options, names: told(own) });
  let best = first.found ? await placed(first, own, teammates) : undefined;
  const answers = [first];
  const goals = [{ outcome: "return", direction: query.goals[0].direction, past: first.needed }];
  for (const [i, part] of others.entries()) {
    const witness = await teammates.witnessOf(part);
    const asked = { ...query, goals, episode: part.episode, timeout_ms: within(others.length - i) };
    const answer = await inSeat(simulator, part, own.agent, (seat) =>
      rescue(seat, playerOf(witness, seat.layout), asked, {
        actionSpace: part.reader.spec.action_space,
        version: witness.version,
        names: told(part),
        signal: options.signal,
      }),
    );
    answers.push(answer);
    const found = answer.found ? await placed(answer, part, teammates) : undefined;
    if (found && isBetter(found, best) && (await sharesGain(simulator, part, found, options.signal))) best = found;
  }

  const timedOut = answers.some(({ timed_out }) => timed_out) && { timed_out: true as const };
  if (best) return { ...best, ...timedOut, episode: query.episode };
  if (first.found || others.length === 0) return first;
  const nobody = "Nothing that was tried for another agent does it without a cost to that agent";
  return { ...first, ...timedOut, reason: `${first.reason}. ${nobody}`, text: `${first.text} ${nobody}.` };
}

/** The simulator in which a rescue's path is to be played: that of the agent that it names. */
export async function inSeatOf<T>(
  simulator: Simulator,
  { episode, team }: Playable,
  use: (seat: Simulator) => Promise<T>,
): Promise<T> {
  if (!simulator.teammates || !team || episode === undefined) return use(simulator);
  const [own, ...others] = await partsOf(simulator, simulator.teammates, episode);
  const part = others.find(({ agent }) => agent === team.agent);
  return part ? inSeat(simulator, part, own.agent, use) : use(simulator);
}

/** The episode's own part comes first. */
async function partsOf({ episodes }: Simulator, { team }: Teammates, episode: number): Promise<Part[]> {
  const [step] = (await episodes.get(episode)).steps;
  const turn = step === undefined ? undefined : turnOf(await episodes.reader.step(step), 0);
  const parts = turn ? await team.partsIn(turn.game) : [];
  const own = parts.find(({ agent }) => agent === turn?.agent);
  if (!own) throw new ElsewiseError("bad_input", `episode ${episode} cannot be rescued: the run lacks its first turn`);
  return [own, ...parts.filter((part) => part !== own)];
}

/** The simulator as that agent sees it, with the rewards of `scored`. */
async function inSeat<T>(
  { source, workers, teammates }: Simulator,
  { reader }: Part,
  scored: string,
  use: (seat: Simulator) => Promise<T>,
): Promise<T> {
  const scoring = {
    ...source,
    open: (options: Parameters<typeof source.open>[0]) => source.open({ ...options, scored }),
  };
  const seat = await Simulator.open(reader, scoring, workers, teammates);
  return use(seat).finally(() => seat.close());
}

/** With the first move that is not the recorded one. */
async function placed(answer: Rescue, part: Part, teammates: Teammates): Promise<Found> {
  const actions = actionsOf(answer, part);
  const recorded = rowsOf((await teammates.episodeOf(part)).actions, actions[0].length);
  const from = answer.point_of_no_return;
  const differs = (action: Float64Array, i: number): boolean =>
    from + i < recorded.length && !isSameAction(action, recorded[from + i]);
  const time = from + Math.max(0, actions.findIndex(differs));
  const { agent, run, episode } = part;
  const { step, turn } = (await movesIn(part))[time];
  const [action, instead_of] = [actions[time - from], recorded[time]].map((flat) => nest(actionLayoutOf(part), flat));
  const names = actionNamesOf(part.reader.spec.action_space);
  const shown = (flat: Float64Array): string => [...flat].map((value, i) => formatValue(value, names[i])).join(", ");
  const move = `${shown(actions[time - from])} instead of ${shown(recorded[time])}`;
  return {
    ...answer,
    team: { agent, run, episode, step, time, turn, action, instead_of },
    text: `${answer.text} The move to change is that of ${agent} at its step ${time}, turn ${turn} of the game: ${move}.`,
  };
}

/** Later, or as late with fewer steps at which its own policy is overruled. */
function isBetter(found: Found, best?: Found): boolean {
  return !best || (found.team.turn - best.team.turn || best.overruled.length - found.overruled.length) > 0;
}

/** An opponent could always have let the agent win. So a move counts only if its maker's return does not go the other way. */
function sharesGain(simulator: Simulator, part: Part, found: Found, signal?: AbortSignal): Promise<boolean> {
  return inSeat(simulator, part, part.agent, async (seat) => {
    const { rewards } = await seat.replay(await seat.episodes.get(part.episode), signal);
    const before = rewards.subarray(found.point_of_no_return).reduce((sum, reward) => sum + reward, 0);
    const [after] = await seat.run([{ from: found.path.from, actions: actionsOf(found, part) }], { signal });
    return (after.return - before) * (found.after.return - found.before.return) >= 0;
  });
}

function actionsOf({ path }: Rescue, part: Part): Float64Array[] {
  const layout = actionLayoutOf(part);
  return path.actions.map((action) => Float64Array.from(flatten(layout, action)));
}

function actionLayoutOf({ reader: { spec } }: Part): Layout {
  if (spec.action_space) return layoutOf(spec.action_space);
  throw new ElsewiseError("bad_input", "the run has no actions, so no simulator can play it again");
}
