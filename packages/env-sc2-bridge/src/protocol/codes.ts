// Numbers that have a fixed meaning in the game.

/** A unit's `alliance`, and a cell of the player_relative layer. */
export const [SELF, ALLY, NEUTRAL, ENEMY] = [1, 2, 3, 4];

/** The general ids, which the game maps to each unit's own ability. */
export const ABILITIES = { move: 3794, attack: 3674, stop: 3665 };

/** The only id of Move before 4.7.1, which brought the general one. */
export const PLAIN_MOVE = 16;

export type CommandKind = keyof typeof ABILITIES;

const KINDS = new Map<number, CommandKind>([
  ...[ABILITIES.move, PLAIN_MOVE, 3776].map((id) => [id, "move"] as const),
  ...[ABILITIES.attack, 19, 23, 1682, 2048, 3771].map((id) => [id, "attack"] as const),
  // Holding position counts as stopping.
  ...[ABILITIES.stop, 4, 1691, 2057, 3783, 3793, 18, 3778].map((id) => [id, "stop"] as const),
]);

/** What an ability does, whether its id is the general one or a unit's own. */
export function commandKind(ability = 0): CommandKind | undefined {
  return KINDS.get(ability);
}

/** A right click. */
export const SMART = 1;

/** The game loop of a last observation that holds nothing but the result. */
export const STUB_LOOP = 2 ** 32 - 1;
