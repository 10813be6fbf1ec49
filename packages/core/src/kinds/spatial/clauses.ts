// Changes to a grid or an image as clauses: what would have been, after "if", or what was, after "because".

import type { Change, GridChange } from "@elsewise/client";
import { isFine } from "@elsewise/gym";
import {
  counted,
  definite,
  figure,
  indefinite,
  listed,
  numeral,
  pastOf,
  plural,
  spaced,
} from "../../english/grammar.ts";
import type { Clause } from "../kind.ts";
import type { Cell, SpatialLeaf } from "./cells.ts";
import { asDrawn, fromPlayer, onGrid, shift } from "./places.ts";

/** What distances are counted in. */
type Unit = "cell" | "pixel";

/** From this many, like changes are counted in one clause. */
const CROWD = 4;

export function spatialClauses(part: SpatialLeaf, changes: readonly Change[], unit: Unit, causal: boolean): Clause[] {
  const { grid, cell } = asDrawn(part);
  const leaf = { ...part, grid };
  const crowds = new Map<string, GridChange[]>();
  for (const given of changes) {
    if (given.kind === "feature" || given.part !== leaf.name) continue;
    const [from, to, from_player, to_player] = [given.from, given.to, given.from_player, given.to_player].map(cell);
    const change = { ...given, from, to, from_player, to_player };
    const key = JSON.stringify([change.kind, change.name, change.becomes, change.layer]);
    if (!crowds.get(key)?.push(change)) crowds.set(key, [change]);
  }
  const ordered = [...crowds.values()].sort((a, b) => turn(a[0]) - turn(b[0]));
  return ordered.flatMap((crowd): Clause[] => {
    const [[first], count] = [crowd, crowd.length];
    if (count >= CROWD) return [{ tell: () => crowdClause(first, count, leaf, causal), count }];
    if (first.kind === "appear" || first.kind === "vanish")
      return [{ tell: () => presenceClause(crowd, leaf, unit, causal), count }];
    return crowd.map((change) => ({ tell: () => thingClause(change, leaf, unit, causal), count: 1 }));
  });
}

/** What is placed from where the player stood comes before its move, and what is placed from its new cell after. */
function turn({ kind, player }: GridChange): number {
  if (player) return 1;
  return kind === "vanish" || kind === "alter" ? 0 : 2;
}

/** Things of one name that all appear, or all vanish. */
function presenceClause(changes: readonly GridChange[], leaf: SpatialLeaf, unit: Unit, causal: boolean): string[] {
  const [{ kind, name }] = changes;
  const places = changes.map(({ from, to, from_player, to_player }) => {
    const offset = from_player ?? to_player;
    return offset ? fromPlayer(offset) : onGrid(leaf.grid, from ?? to ?? [0, 0]);
  });
  const distinct = [...new Set(places)];
  if (isVague(changes[0], leaf, unit)) {
    const fewer = `${numeral(changes.length)} fewer ${changes.length > 1 ? plural(name) : name}`;
    if (kind === "appear" && causal) return [`there were too few ${plural(name)} ${listed(distinct)}`];
    if (kind === "vanish" && !causal) return [`there had been ${fewer} ${listed(distinct)}`];
  }
  if (kind === "appear" && causal) return [`there was no ${name} ${listed(distinct, "or")}`];
  const absent = kind === "vanish" && !causal;
  const clause = (things: string, was: string): string =>
    absent ? `the ${things} had not been there` : `there ${causal ? was : "had been"} ${things}`;
  if (distinct.length < changes.length) return [clause(`${counted(changes.length, name)} ${listed(distinct)}`, "were")];
  // Places have an "and" of their own, so each gets its noun again.
  return places.map((place) => clause(`${absent ? name : indefinite(name)} ${place}`, "was"));
}

/** A thing that moves or is altered. */
function thingClause(change: GridChange, leaf: SpatialLeaf, unit: Unit, causal: boolean): string {
  const { kind, name, from = [0, 0], to = [0, 0], player, becomes } = change;
  const place = (cell: Cell, offset?: Cell): string => (offset ? fromPlayer(offset) : onGrid(leaf.grid, cell));
  const [here, there] = [place(from, change.from_player), place(to, change.to_player)];
  const thing = `${isVague(change, leaf, unit) ? indefinite(name) : `the ${name}`} ${here}`;
  if (kind === "move") {
    // "It" would seem to mean the state, so the player is named.
    const mover = player ? `the ${name}` : thing;
    if (change.from_player && change.to_player && here !== there) {
      if (causal) return `there was ${indefinite(name)} ${here} rather than ${there}`;
      return `${indefinite(name)} had been ${there} rather than ${here}`;
    }
    if (causal && here !== there) {
      return `${isVague(change, leaf, unit) && !player ? indefinite(name) : `the ${name}`} was ${here} rather than ${there}`;
    }
    return `${mover} ${causal ? "was not" : "had been"} ${shift(from, to, unit)}`;
  }
  if (becomes !== undefined) {
    if (player) return causal ? `the player was ${indefinite(name)}` : `the player had been ${indefinite(becomes)}`;
    if (causal) return `there was ${indefinite(name)} rather than ${indefinite(becomes)} ${here}`;
    return `${thing} had been ${indefinite(becomes)}`;
  }

  const { layer = name, values: [was, would] = [NaN, NaN], cells } = change;
  const feature = leaf.features.find((candidate) => candidate.name === layer);
  const noun = layerNoun(leaf, layer);
  const extent = cells > 1 ? `over ${counted(cells, unit)} ` : "";
  const subject = player
    ? `the player's ${spaced(noun)}`
    : `${definite(noun)} ${layer === name ? extent + here : `of ${thing}`}`;
  const label = (value: number, other: number): string => feature?.labels?.[value] ?? figure(value, other);
  if (!feature?.categorical && label(was, would) === label(would, was)) {
    return `${subject} ${causal ? "was as it was" : "had been different"}`;
  }
  const [verb, told, other] = causal ? [pastOf(noun), was, would] : ["had been", would, was];
  const contrast = `${label(told, other)} rather than ${label(other, told)}`;
  return `${subject} ${verb} ${feature?.categorical ? contrast : `${told > other ? "higher" : "lower"} (${contrast})`}`;
}

/** Many changes of one kind to things of one name, too many to place one by one. */
function crowdClause(change: GridChange, count: number, leaf: SpatialLeaf, causal: boolean): string {
  const { kind, name, becomes, layer } = change;
  const things = counted(count, name);
  if (kind === "move") return `${things} ${causal ? "were not" : "had been"} elsewhere`;
  if (kind === "appear") return `there ${causal ? "were not" : "had been"} ${numeral(count)} more ${plural(name)}`;
  if (kind === "vanish")
    return causal ? `there were ${things} too many` : `there had been ${numeral(count)} fewer ${plural(name)}`;
  if (becomes !== undefined) return `${things} ${causal ? "were not" : "had been"} ${plural(becomes)}`;
  const where = layer === name ? `in ${counted(count, "place")}` : `of ${things}`;
  return `${definite(layerNoun(leaf, layer ?? name))} ${where} ${causal ? "was as it was" : "had been different"}`;
}

function layerNoun({ features }: SpatialLeaf, layer: string): string {
  return features.find(({ name }) => name === layer)?.words?.noun ?? layer;
}

/** A region of a fine map may hold other things of the same name, so "the" and "no" could be untrue of it. */
function isVague({ from_player, to_player }: GridChange, leaf: SpatialLeaf, unit: Unit): boolean {
  return isFine(leaf.grid) && !from_player && !to_player && unit === "cell";
}
