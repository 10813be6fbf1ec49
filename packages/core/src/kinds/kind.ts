// A kind of observation: how its leaves are recognised, indexed, edited, encoded and put into words.

import type { Change } from "@elsewise/client";
import type { Frame, Leaf, NumericArray, Random } from "@elsewise/gym";
import type { Library } from "../library/library.ts";
import type { Index } from "../library/nearest.ts";
import type { PartDesign } from "./autoencoder.ts";
import type { Editor, EditorContext } from "./editor.ts";
import type { Input } from "./inputs.ts";

/** `leaves` are the positions, in the layout, of all the leaves of this kind. `Rules` is plain data. */
export interface Kind<Rules = unknown, Settings = unknown> {
  /** `sample` holds the leaf's values in some frames, one frame after another. */
  recognises(leaf: Leaf, sample: NumericArray): boolean;
  /** If there is one, the library keeps only where each frame differs from it. */
  backgroundOf?(leaf: Leaf, sample: NumericArray): NumericArray | undefined;
  index(library: Library, leaves: number[]): Index | undefined;
  /** What the recording says is possible. */
  learnRules(library: Library, leaves: number[], random: Random): Rules;
  /** The model can be far off about an edit of this kind without knowing it, so its word for one is never taken. */
  needsAgent?: boolean;
  /** How hard its editors try. */
  settings: Settings;
  editors(library: Library, leaves: number[], rules: Rules, settings: Settings): (context: EditorContext) => Editor[];
  /** Its parts of the joint VAE. */
  designs(library: Library, leaves: number[]): PartDesign[];
  /** What an agent may rely on or ignore in one leaf, judged from some frames. `index` is the leaf's place. */
  inputs(leaf: Leaf, index: number, frames: readonly Frame[]): Input[];
  /** The differences in one leaf, as a person would name them. Empty only when there are none. */
  changes(leaf: Leaf, before: Frame, after: Frame, rules?: Rules): Change[];
  /** Those of the changes that belong to the leaves, in the order in which a sentence tells them. */
  clauses(leaves: Leaf[], changes: readonly Change[], context: ClauseContext): Clause[];
}

export interface ClauseContext {
  original: Frame;
  /** What was, after "because", in place of what would have been, after "if". */
  causal: boolean;
  /** Typical values. Without them no feature is called high or low. */
  middle?: Frame;
  /** Standard deviations. With them, "high" means a deviation above typical, and large changes are told first. */
  spread?: Frame;
}

export interface Clause {
  /** Called only for the clauses that the sentence has room for. */
  tell(): string | string[];
  /** How many changes it stands for. */
  count: number;
}
