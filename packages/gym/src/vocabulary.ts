// The domain's own words for the parts of an observation. Plain data, so that any client can supply it.

export interface Words {
  /** A numeric feature was higher, in the subjunctive: "the pole had leaned further right". */
  more?: string;
  /** It was lower: "the pole had leaned further left". */
  less?: string;
  /** For a feature whose sign is a direction, it was nearer to zero on the same side: "the pole had leaned less to the right". */
  lessPositive?: string;
  lessNegative?: string;
  /** It is high, in the indicative: "the pole leaned far right". */
  high?: string;
  /** It is low: "the pole leaned far left". */
  low?: string;
  /** What one entry of a binary layer is, as a singular noun without an article: "threat". */
  thing?: string;
  /** On any layer of a screen: nouns for its things, by what they are called without one: `{"small bright thing": "ball"}`. */
  things?: Record<string, string>;
  /** What a layer says of the thing in its cell, in place of the layer's name: "health". */
  noun?: string;
  /** This binary layer holds the player, so that other things are placed relative to it. */
  player?: boolean;
  /** The id, in this categorical layer, of the player. A category labelled "player" or "agent" needs none. */
  playerId?: number;
  /** This layer's labels describe a thing and go before its noun: "red", "enemy". */
  adjective?: boolean;
  /** The grid is the player's own view, in which it always stands at these two indices of the array. */
  playerAt?: [number, number];
  /** The grid's first index is the column, as in MiniGrid, so it is drawn and described with the two swapped. */
  transposed?: boolean;
}

/** One element of a vector, or one layer of a grid. */
export interface Feature {
  name: string;
  /** Values are category ids, not amounts. Booleans, Discrete and MultiDiscrete always are. */
  categorical?: boolean;
  /** Names of categories, by id. */
  labels?: Record<string, string>;
  words?: Words;
  /** In a stack of frames, how many steps older than the newest frame this feature is. */
  age?: number;
}
