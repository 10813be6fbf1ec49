// What is amiss with the connection, the link or the run, under the page's bar.

import type { RunInfo } from "@elsewise/client";
import type { VNode } from "preact";
import { damaged, route } from "./route.ts";
import { TABS } from "./run-page.tsx";
import { connection } from "./server.ts";
import { fellBack } from "./token.ts";

export function Banners({ info }: { info?: RunInfo }): VNode {
  const [{ state, problem }, { view }, parts, refused] = [connection.use(), route.use(), damaged.use(), fellBack.use()];
  const banner = (text: string, dismiss?: () => void): VNode => (
    <p class="banner" role="alert">
      {text}{" "}
      {dismiss && (
        <button class="link" onClick={dismiss}>
          Dismiss
        </button>
      )}
    </p>
  );
  const unread = new Intl.ListFormat("en").format(TABS.some(({ name }) => name === view) ? parts : ["view", ...parts]);
  return (
    <>
      {state === "connecting" &&
        problem &&
        banner("The server does not answer. The page carries on as soon as it is back.")}
      {state === "open" &&
        refused &&
        banner("The server refused the link's token. The one from before is still in use.", () => fellBack.set(false))}
      {unread &&
        banner(
          `This link is damaged: its ${unread} cannot be read. Check that all of it was copied.`,
          parts.length > 0 ? () => damaged.set([]) : undefined,
        )}
      {info?.problem && info.state !== "unreadable" && banner(info.problem)}
    </>
  );
}
