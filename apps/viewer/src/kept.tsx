// Ties a link to its answer. The run keeps each answer that is shown, and the address names it.

import type { Answer, Question, RescueAnswer } from "@elsewise/client";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { CopyButton } from "./parts/controls.tsx";
import { queryOf } from "./query.ts";
import { type Remote, useRemote } from "./remote.ts";
import { amend, fragmentOf, linkTo, route } from "./route.ts";
import type { Run } from "./run.ts";
import { view } from "./server.ts";

export interface Kept<T> extends Remote<T> {
  /** Present once the address names this answer. */
  id?: string;
  /** Why it never will. */
  unkept?: string;
  /** Present when the answer is the link's, and was not asked for by this page. */
  askAgain?(): void;
}

interface Options {
  /** Which of the view's answers this is. */
  slot?: number;
  delayMs?: number;
}

/** The answer that the address names, or else a new one, which it then names. Without a query, nothing is asked. */
export function useKept<T extends Answer | RescueAnswer>(
  run: Run,
  query: object | undefined,
  ask: (signal: AbortSignal) => Promise<T>,
  { slot = 0, delayMs }: Options = {},
): Kept<T> {
  const id = route.get().answer?.split("-")[slot] || undefined;
  const [own, setOwn] = useState<{ answer?: T; id?: string; unkept?: string }>({});
  const isLinked = id !== undefined && id !== own.id;
  const fresh = useRemote(isLinked ? undefined : query, ask, { delayMs });
  const linked = useRemote(isLinked && query ? [id, query] : undefined, (signal) =>
    view(run.name, "kept_answer", { id: id ?? "", query: query ?? {} }, signal),
  );

  const answer = query && !isLinked && !fresh.stale ? fresh.data : undefined;
  const isNamed = answer !== undefined && own.answer === answer && id !== undefined;
  useLayoutEffect(() => {
    if (!query || !answer || isNamed) return;
    const controller = new AbortController();
    view(run.name, "keep_answer", { query, answer }, controller.signal).then(
      (kept) => {
        if (controller.signal.aborted) return;
        setOwn({ answer, ...kept });
        name(slot, kept.id);
      },
      ({ message }: Error) => controller.signal.aborted || setOwn({ answer, unkept: message }),
    );
    return () => controller.abort();
  }, [answer, isNamed]);

  if (isLinked) return { ...(linked as Remote<T>), id, askAgain: () => name(slot, "") };
  return { ...fresh, id: isNamed ? id : undefined, unkept: answer && own.answer === answer ? own.unkept : undefined };
}

function name(slot: number, id: string): void {
  const ids = route.get().answer?.split("-") ?? [];
  ids[slot] = id;
  amend({ answer: ids.some(Boolean) ? ids.join("-") : undefined });
}

export function KeptNote({ kept: { askAgain, data, error, unkept } }: { kept: Kept<unknown> }): VNode | null {
  if (unkept) return <p class="kept warn">A link will ask again, since the run cannot keep this answer: {unkept}</p>;
  if (!askAgain || !(data ?? error)) return null;
  return (
    <p class="kept">
      {data ? "This answer was kept with the link. " : ""}
      <button class="link" onClick={askAgain}>
        Ask again
      </button>
    </p>
  );
}

/** Waits until the link names the answer. */
export function CopyLink({ kept }: { kept: Kept<unknown> }): VNode {
  const link = (): string => new URL(fragmentOf(route.get()), location.href).href;
  return <CopyButton text={link} disabled={!kept.id && !kept.unkept} />;
}

interface LinkProps {
  run: Run;
  step: number;
  question: Question;
  answer?: Answer;
  class?: string;
  children: ComponentChildren;
}

/** Opens this very answer in Inspect. Many such links pass by, so it is kept only when the user reaches for one. */
export function AnswerLink({ run, step, question, answer, ...rest }: LinkProps): VNode {
  const [kept, setKept] = useState<{ answer?: Answer; id?: string }>({});
  const linkWith = (id?: string): string =>
    linkTo(undefined, { step, mode: "explain", ask: JSON.stringify(question), answer: id });
  const state = useMemo((): { keeping?: Promise<string | undefined> } => ({}), [answer]);
  const keep = async (): Promise<string | undefined> => {
    if (!answer) return undefined;
    state.keeping ??= view(run.name, "keep_answer", { query: queryOf(question, step), answer }).then(
      ({ id }) => (setKept({ answer, id }), id),
      () => undefined,
    );
    return state.keeping;
  };
  const open = async (event: MouseEvent): Promise<void> => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    location.hash = linkWith(await keep());
  };
  const href = linkWith(kept.answer === answer ? kept.id : undefined);
  return <a {...rest} href={href} onPointerEnter={keep} onFocus={keep} onClick={open} />;
}
