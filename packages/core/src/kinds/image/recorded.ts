// A screen with no still background, as when it scrolls. No edit of it is sure to be possible, so its answers are
// recorded frames, which need no editor.

import type { Leaf } from "@elsewise/gym";
import { only } from "../../library/edit.ts";
import type { Editor } from "../editor.ts";

export function recordedOnlyEditor({ offset, size }: Leaf): Editor {
  const owns = (position: number): boolean => position >= offset && position < offset + size;
  const nothing = (): void => undefined;
  return {
    grow: nothing,
    shrink: nothing,
    borrow: nothing,
    repair: (edit) => only(edit, (position) => !owns(position)),
    isPossible: ({ at }) => !at.some(owns),
    pieces: ({ at }) => (at.some(owns) ? [at.filter(owns)] : []),
  };
}
