// The edits of a scene, and their history. Each step keeps its own for as long as the page is open.

import { cast, type Frame, type Layout, leafSpaces, locate } from "@elsewise/gym";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { editsIn, editsText, type Values } from "../links.ts";
import { amend, route, wholeIn } from "../route.ts";
import type { Run } from "../run.ts";
import type { Moment } from "./moments.ts";

export interface Editing {
  /** Part of a gesture, such as a stroke or a drag of a slider, which one undo takes back. */
  change(values: Values): void;
  finish(): void;
}

interface Edits extends Editing {
  /** As the link has them. */
  edit?: string;
  frame: Frame;
  /** Why the agent cannot be asked about this frame. */
  fault?: string;
  undo?(): void;
  clear(): void;
  /** Other steps that have edits. */
  elsewhere: number[];
}

/** By run and step, the latest last. */
const histories = new Map<string, Map<number, (string | undefined)[]>>();

export function editsBetween(original: Frame, edited: Frame): string | undefined {
  const values: Values = [];
  edited.forEach((value, i) => Object.is(value, original[i]) || values.push([i, value]));
  return editsText(values);
}

export function useEdits({ name, layout }: Run, moment: Moment): Edits {
  const byStep = histories.get(name) ?? new Map<number, (string | undefined)[]>();
  const history = byStep.get(moment.step) ?? [];
  histories.set(name, byStep);
  const record = (edit: string | undefined): void => {
    history.push(edit);
    byStep.set(moment.step, history);
  };
  const inGesture = useRef(false);
  // The scene on show may be behind the playhead.
  const isHere = (): boolean => wholeIn(route.get().step) === moment.step;

  // A link's edits join the history, and a step that is returned to has its own again.
  useLayoutEffect(() => {
    const linked = route.get().edit;
    if (!isHere() || linked === history.at(-1)) return;
    if (linked) record(linked);
    amend({ edit: history.at(-1) });
  });
  const edit = (isHere() && route.get().edit) || history.at(-1);
  const show = (): void => void (isHere() && amend({ edit: history.at(-1) }));
  const undo = (): void => {
    history.pop();
    show();
  };

  return {
    edit,
    ...useMemo(() => withValues(layout, moment.frame, editsIn(edit ?? "") ?? []), [moment.frame, edit]),
    change(values) {
      const { frame } = withValues(layout, moment.frame, [...(editsIn(history.at(-1) ?? "") ?? []), ...values]);
      if (inGesture.current) history.pop();
      inGesture.current = true;
      record(editsBetween(moment.frame, frame));
      show();
    },
    finish() {
      if (inGesture.current && history.at(-1) === history.at(-2)) undo();
      inGesture.current = false;
    },
    undo: history.length > 0 ? undo : undefined,
    clear() {
      record(undefined);
      show();
    },
    elsewhere: [...byStep].flatMap(([step, own]) => (step !== moment.step && own.at(-1) ? [step] : [])),
  };
}

/** A number that is too large for its type stays as it was typed, so that it can be mended. */
function withValues(layout: Layout, original: Frame, values: Values): { frame: Frame; fault?: string } {
  const frame = original.slice();
  let fault: string | undefined;
  for (const [position, value] of values) {
    if (position >= frame.length) {
      fault = `The link edits element ${position}, but an observation of this run has only ${frame.length}.`;
      continue;
    }
    const { leaf, feature } = locate(layout, position);
    const held = cast(leaf.dtype, value);
    frame[position] = Number.isFinite(held) ? held : value;
    if (!Number.isFinite(held))
      fault = `${value} is too large for ${leaf.features[feature].name}, which is a ${leaf.dtype}.`;
  }
  return { frame, fault };
}

/** The edited features that have left the bounds of the observation space, in words. */
export function outOfBounds(layout: Layout, original: Frame, edited: Frame): string[] {
  const spaces = leafSpaces(layout.space).map(([, space]) => space);
  const texts = new Set<string>();
  edited.forEach((value, position) => {
    if (Object.is(value, original[position])) return;
    const { leaf, feature } = locate(layout, position);
    const space = spaces[layout.leaves.indexOf(leaf)];
    if (space.type !== "Box") return;
    const [low, high] = [space.low, space.high].map((bound) =>
      cast(leaf.dtype, (Array.isArray(bound) ? bound[position - leaf.offset] : bound) ?? NaN),
    );
    if (value < low || value > high) texts.add(`${leaf.features[feature].name} is outside the observation space`);
  });
  return [...texts];
}
