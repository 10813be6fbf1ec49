// One change as a clause: what would have been, after "if", or what was, after "because".

import type { FeatureChange, GridChange } from "@elsewise/client";
import { type Feature, isFine } from "@elsewise/gym";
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
import { isImage } from "../image/changes.ts";
import { fromPlayer, onGrid, shift } from "./places.ts";
import type { Cell, GridLeaf } from "../grid/things.ts";

/** `standing` says whether the real value is far above (1) or below (−1) what is usual, or neither (0). */
export function featureClause(
  { name, from, to }: FeatureChange,
  { categorical, labels, words }: Feature,
  flag: boolean,
  causal: boolean,
  standing: number,
): string {
  const subject = definite(name);
  const rose = to > from;
  if (categorical) {
    const label = (id: number): string => labels?.[id] ?? (flag ? (id ? "on" : "off") : String(id));
    const own = labels ? undefined : causal ? (rose ? words?.low : words?.high) : rose ? words?.more : words?.less;
    if (own && flag) return own;
    if (causal) return `${subject} ${pastOf(name)} ${label(from)}`;
    return `${subject} had been ${label(to)}${flag && !labels ? "" : ` rather than ${label(from)}`}`;
  }
  const [was, would] = [figure(from, to), figure(to, from)];
  if (!causal) {
    // A pole that still leans left has not "leaned further right".
    const weaker = rose ? to <= 0 && words?.lessNegative : to >= 0 && words?.lessPositive;
    const own = weaker || (rose ? words?.more : words?.less);
    return own ?? `${subject} had been ${rose ? "higher" : "lower"} (${would} rather than ${was})`;
  }
  // "Because it was low" is only told of a value that is low.
  if (standing !== (rose ? -1 : 1)) return `${subject} ${pastOf(name)} ${was} rather than ${would}`;
  // Nor does it "lean far left" while it leans right, however unusually little.
  const directed = words?.lessPositive ?? words?.lessNegative;
  const own = directed && Math.sign(from) !== standing ? undefined : rose ? words?.low : words?.high;
  return own ?? `${subject} ${pastOf(name)} ${rose ? "low" : "high"} (${was})`;
}

/** Things of one name that all appear, or all vanish. */
export function presenceClause(changes: readonly GridChange[], leaf: GridLeaf, causal: boolean): string[] {
  const [{ kind, name }] = changes;
  const places = changes.map(({ from, to, from_player, to_player }) => {
    const offset = from_player ?? to_player;
    return offset ? fromPlayer(offset) : onGrid(leaf.grid, from ?? to ?? [0, 0]);
  });
  const distinct = [...new Set(places)];
  if (isVague(changes[0], leaf)) {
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
export function gridClause(change: GridChange, leaf: GridLeaf, causal: boolean): string {
  const { kind, name, from = [0, 0], to = [0, 0], player, becomes } = change;
  const place = (cell: Cell, offset?: Cell): string => (offset ? fromPlayer(offset) : onGrid(leaf.grid, cell));
  const [here, there] = [place(from, change.from_player), place(to, change.to_player)];
  const thing = `${isVague(change, leaf) ? indefinite(name) : `the ${name}`} ${here}`;
  const unit = isImage(leaf) ? "pixel" : "cell";
  if (kind === "move") {
    // "It" would seem to mean the state, so the player is named.
    const mover = player ? `the ${name}` : thing;
    if (change.from_player && change.to_player && here !== there) {
      if (causal) return `there was ${indefinite(name)} ${here} rather than ${there}`;
      return `${indefinite(name)} had been ${there} rather than ${here}`;
    }
    if (causal && here !== there) {
      return `${isVague(change, leaf) && !player ? indefinite(name) : `the ${name}`} was ${here} rather than ${there}`;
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
  if (causal) return `${subject} ${pastOf(noun)} ${label(was, would)} rather than ${label(would, was)}`;
  const contrast = `${label(would, was)} rather than ${label(was, would)}`;
  return `${subject} had been ${feature?.categorical ? contrast : `${would > was ? "higher" : "lower"} (${contrast})`}`;
}

/** Many changes of one kind to things of one name, too many to place one by one. */
export function crowdClause(change: GridChange, count: number, leaf: GridLeaf, causal: boolean): string {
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

function layerNoun({ features }: GridLeaf, layer: string): string {
  return features.find(({ name }) => name === layer)?.words?.noun ?? layer;
}

/** A region of a fine map may hold other things of the same name, so "the" and "no" could be untrue of it. */
function isVague({ from_player, to_player }: GridChange, leaf: GridLeaf): boolean {
  return isFine(leaf.grid) && !from_player && !to_player && !isImage(leaf);
}
