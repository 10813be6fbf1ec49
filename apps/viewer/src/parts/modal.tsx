// A dialog over the page.

import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";

export function Modal(props: { label: string; wide?: boolean; children: VNode; onClose(): void }): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    // Its first button would take the focus, and with it Space.
    dialog.current?.focus();
  }, []);
  return (
    <dialog
      ref={dialog}
      tabIndex={-1}
      class={props.wide ? "wide" : ""}
      aria-label={props.label}
      onClose={props.onClose}
      onClick={({ target }) => target === dialog.current && props.onClose()}
    >
      {props.children}
    </dialog>
  );
}
