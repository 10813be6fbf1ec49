// Keyboard control.

import { useLayoutEffect, useRef } from "preact/hooks";

export const SHORTCUTS = [
  ["← →", "Previous or next step; with Shift, ten"],
  ["Home End", "Start or end of the episode"],
  ["[ ]", "Previous or next episode"],
  ["Space", "Play or pause"],
  ["Enter", "Explain this moment"],
  ["C", "Compare the methods"],
  ["E", "Edit the scene"],
  ["Ctrl Z", "Undo the last edit"],
  ["W", "Why not another action?"],
  ["F", "Flip the goal's direction"],
  ["Esc", "Close the answer"],
  ["0 … 9", "Switch the view"],
  ["R", "All runs"],
  ["T", "Light or dark"],
  ["?", "These keys"],
];

/** By `event.key`, in lower case, after "ctrl+" if Ctrl or ⌘ is held. A key that the focused control has a use for is left to it, as are a dialog's. */
export function useKeys(
  actions: Record<string, ((event: KeyboardEvent) => void) | undefined>,
  inDialogs = false,
): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const { ctrlKey, altKey, metaKey } = event;
      // AltGr, which some keyboards need for brackets, arrives as Ctrl and Alt together.
      const held = metaKey || (ctrlKey && !altKey) ? "ctrl+" : altKey && !ctrlKey ? "alt+" : "";
      const key = held + event.key.toLowerCase();
      const [action, target] = [latest.current[key], event.target as HTMLElement];
      if (!action || hasUseFor(target, key) || (target.closest("dialog") && !inDialogs)) return;
      event.preventDefault();
      action(event);
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

function hasUseFor(control: HTMLElement, key: string): boolean {
  // Letters jump to an option, but a list that has just set a goal must not swallow the keys that act on it.
  if (control.closest("select")) return !["enter", "f", "escape", "ctrl+z"].includes(key);
  if (control.matches("[type=range]")) return /^(arrow|home|end)/.test(key);
  if (control.matches("[type=checkbox]")) return key === " ";
  return control.matches("input") || (["enter", " "].includes(key) && control.closest("a, button") !== null);
}

let byPointer = false;
addEventListener("pointerdown", () => (byPointer = true), true);
addEventListener("keydown", () => (byPointer = false), true);

/** A clicked control would keep the focus, and with it the keys. One reached by keyboard still does. */
export function releaseFocus({ type, target }: Event): void {
  const done = type === "change" ? "select" : "a, button, [type=checkbox]";
  if (byPointer) (target as HTMLElement).closest<HTMLElement>(done)?.blur();
}
