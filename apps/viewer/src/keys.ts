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
  ["W", "Why not another action?"],
  ["F", "Flip the goal's direction"],
  ["Esc", "Close the answer"],
  ["1 … 9", "Switch the view"],
  ["R", "All runs"],
  ["T", "Light or dark"],
  ["?", "These keys"],
];

/** By `event.key`, in lower case. A key that the focused control has a use for is left to it, as are a dialog's. */
export function useKeys(
  actions: Record<string, ((event: KeyboardEvent) => void) | undefined>,
  inDialogs = false,
): void {
  const latest = useRef(actions);
  latest.current = actions;
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent): void => {
      const action = latest.current[event.key.toLowerCase()];
      const target = event.target as HTMLElement;
      const presses = event.key === "Enter" || event.key === " ";
      const control = target.closest(`input:not([type=checkbox]), select${presses ? ", input, a, button" : ""}`);
      const taken = control || (target.closest("dialog") && !inDialogs);
      // AltGr, which some keyboards need for brackets, arrives as Ctrl and Alt together.
      if (!action || taken || event.metaKey || event.ctrlKey !== event.altKey) return;
      event.preventDefault();
      action(event);
    };
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}

/** A clicked button would keep the focus, and with it Space and Enter. One reached by keyboard still does. */
export function releaseFocus(event: MouseEvent): void {
  if (event.detail > 0) (event.target as HTMLElement).closest<HTMLElement>("a, button, [type=checkbox]")?.blur();
}
