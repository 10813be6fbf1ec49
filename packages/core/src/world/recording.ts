// The weakest source of the world, and the one that every run has: what the recording teaches.

import type { Random } from "@elsewise/gym";
import type { Editor, EditorContext } from "../kinds/editor.ts";
import { byKind, KIND_SETTINGS, type KindSettings } from "../kinds/index.ts";
import type { Library } from "../library/library.ts";
import type { Knowledge } from "./world.ts";

/** By kind of observation. Plain data, as a snapshot stores it. */
export type Rules = Record<string, unknown>;

export type Editors = (context: Omit<EditorContext, "library">) => Editor[];

export function learnRules(library: Library, random: Random): Rules {
  return Object.fromEntries(
    byKind(library.cases.kinds).map(({ name, kind, leaves }) => [name, kind.learnRules(library, leaves, random)]),
  );
}

export function editorsOf(library: Library, rules: Rules, settings: KindSettings = KIND_SETTINGS): Editors {
  const makers = byKind(library.cases.kinds).map(({ name, kind, leaves }) =>
    kind.editors(library, leaves, rules[name], settings[name as keyof KindSettings]),
  );
  return (context) => makers.flatMap((make) => make({ ...context, library }));
}

export function recordedKnowledge(editors: Editor[]): Knowledge {
  return {
    allows: (edit) => editors.every((editor) => editor.isPossible(edit)),
    repair: (edit) => editors.reduce((rough, editor) => editor.repair(rough), edit),
  };
}
