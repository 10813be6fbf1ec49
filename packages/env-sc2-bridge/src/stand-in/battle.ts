// One episode of the stand-in game's Assault scenario. The same seeds and commands give the same battle.

import { createRandom } from "@elsewise/gym";
import type { Observed, Result } from "../protocol/api.ts";
import { commandKind, ENEMY, SELF, SMART } from "../protocol/codes.ts";
import type { Action, ActionResult } from "../protocol/world.ts";
import { Field, type Piece, type Place } from "./field.ts";
import { FIELD, POST } from "./roster.ts";

export type Command = NonNullable<NonNullable<Action["action_raw"]>["unit_command"]>;

/** The battle is a tie after this many game loops. */
const TIME_LIMIT = 1344;
/** Defenders come out against an attacker this close. */
const ALERT_RANGE = 13;
/** A group cannot all stand on one place. */
const NEAR_ENOUGH = 3;
/** Units think once in so many game loops. Every pace and reload is a multiple. */
const TICK = 2;

export class Battle {
  readonly seeds: number[];
  readonly field: Field;
  /** Every command that was accepted, with its game loop. With the seeds, this is the replay. */
  readonly commands: [number, Command][] = [];
  /** Orders that failed after they were accepted. */
  readonly failures: NonNullable<Observed["action_errors"]> = [];
  /** Every move of the camera, with its game loop. A replay shows what the player looked at. */
  readonly cameraMoves: [number, Place][] = [];
  /** It starts on the player's units. */
  camera: Place;
  loop = 0;
  score = 0;
  result?: Result;

  constructor(seeds: number[]) {
    this.seeds = seeds;
    this.field = new Field(createRandom(...seeds));
    const { x, y } = this.field.pieces.find(({ side }) => side === SELF) as Piece;
    this.camera = { x, y };
  }

  moveCamera({ x = 0, y = 0 }: Partial<Place>): ActionResult {
    this.cameraMoves.push([this.loop, (this.camera = { x, y })]);
    return "Success";
  }

  command(command: Command): ActionResult {
    const { ability_id: ability = 0, unit_tags = [], target_unit_tag, target_world_space_pos: point } = command;
    const { pieces } = this.field;
    const victim = pieces.find(({ tag }) => tag === target_unit_tag);
    const kind = ability === SMART ? (victim?.side === ENEMY ? "attack" : "move") : commandKind(ability);
    if (!kind) return "NotSupported";
    const group = pieces.filter(({ tag, side }) => side === SELF && unit_tags.includes(tag));
    if (group.length === 0) return "YouCantControlThatUnit";
    const target = victim ?? (point && { x: point.x ?? 0, y: point.y ?? 0 });
    if (!target && kind !== "stop") return "MustTargetUnit";
    for (const piece of group) {
      piece.order = target && kind !== "stop" ? { ability, attacks: kind === "attack", target } : undefined;
    }
    this.commands.push([this.loop, command]);
    return "Success";
  }

  /** Advances by one game loop. */
  advance(): void {
    if (++this.loop % TICK !== 0) return;
    const { field } = this;
    // Those who are hit in this tick still act in it, so that neither side has the first shot.
    for (const piece of field.pieces) this.#act(piece);
    const fallen = field.pieces.filter(({ health }) => health <= 0);
    if (fallen.length > 0) field.pieces = field.pieces.filter(({ health }) => health > 0);
    for (const { kind, side, x, y } of fallen) {
      if (side !== SELF) this.score += kind.bounty;
      for (let i = 0; kind.frees && i < kind.frees.count; i++) field.add(kind.frees.kind, SELF, { x, y });
    }
    if (fallen.some(({ kind }) => kind === POST)) this.result = "Victory";
    else if (!field.pieces.some(({ side }) => side === SELF)) this.result = "Defeat";
    else if (this.loop >= TIME_LIMIT) this.result = "Tie";
  }

  #act(piece: Piece): void {
    const { weapon, pace } = piece.kind;
    if (!weapon) return;
    if (piece.order && isPiece(piece.order.target) && piece.order.target.health <= 0) piece.order = undefined;
    const { order } = piece;
    const foe = this.#nearestFoe(piece);
    const victim = order?.attacks && isPiece(order.target) ? order.target : order && !order.attacks ? undefined : foe;
    if (victim && gap(piece, victim) <= weapon.range) {
      if (this.loop < piece.loaded) return;
      victim.health -= victim.kind.armoured ? weapon.armoured : weapon.light;
      piece.loaded = this.loop + weapon.reload;
      return;
    }
    const goal = order?.target ?? (piece.side === ENEMY && foe && gap(piece, foe) <= ALERT_RANGE ? foe : undefined);
    if (!goal || !pace || this.loop % pace !== 0) return;
    const [x, y] = [goal.x, goal.y].map((along) => Math.max(0, Math.min(FIELD, along)));
    if (Math.max(Math.abs(x - piece.x), Math.abs(y - piece.y)) > NEAR_ENOUGH)
      return this.field.advance(piece, { x, y });
    if (order && (x !== goal.x || y !== goal.y)) {
      this.failures.push({ unit_tag: piece.tag, ability_id: order.ability, result: "CouldntReachTarget" });
    }
    piece.order = undefined;
  }

  #nearestFoe(piece: Piece): Piece | undefined {
    const foes = piece.side === SELF ? ENEMY : SELF;
    let [nearest, least]: [Piece | undefined, number] = [undefined, Infinity];
    for (const other of this.field.pieces) {
      if (other.side !== foes || other.health <= 0) continue;
      const distance = gap(piece, other);
      if (distance < least) [nearest, least] = [other, distance];
    }
    return nearest;
  }
}

function isPiece(target: Piece | Place): target is Piece {
  return "tag" in target;
}

function gap(a: Piece, b: Piece): number {
  return Math.sqrt((a.x - b.x) ** 2 + (a.y - b.y) ** 2) - a.kind.radius - b.kind.radius;
}
