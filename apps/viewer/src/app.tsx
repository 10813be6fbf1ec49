// The frame of the page: the bar at its top, the state of the connection, and which view lies below.

import type { VNode } from "preact";
import { useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { Banners } from "./banners.tsx";
import icon from "./icon.svg";
import { releaseFocus, SHORTCUTS, useKeys } from "./keys.ts";
import { RunsPage, StateBadge } from "./pages/runs.tsx";
import { TokenPage } from "./pages/token.tsx";
import { Icon } from "./parts/icon.tsx";
import { Notice } from "./parts/notice.tsx";
import { fragmentOf, linkTo, route } from "./route.ts";
import { INSPECT, RunPage, TABS } from "./run-page.tsx";
import { connection, connectWith, runs } from "./server.ts";
import { theme, toggleTheme } from "./theme.ts";
import { token } from "./token.ts";

export function App(): VNode {
  const [given, { state, problem }, all, { run, view }] = [token.use(), connection.use(), runs.use(), route.use()];
  const help = useRef<HTMLDialogElement>(null);
  const [fault, forgetFault] = useErrorBoundary();
  const info = all?.find(({ name }) => name === run);
  const tab = TABS.find(({ name }) => name === view) ?? INSPECT;
  const dark = theme.use() === "dark";

  useLayoutEffect(() => (given ? connectWith(given) : undefined), [given]);
  useLayoutEffect(() => {
    document.title = run && given ? `${run} · ${tab.title} · Elsewise` : "Elsewise";
    forgetFault();
  }, [run, tab, given]);
  useKeys({
    ...Object.fromEntries(TABS.map(({ name }, i) => [i, () => info && (location.hash = linkTo(name))])),
    r: () => (location.hash = "#"),
    t: toggleTheme,
    "?": () => help.current?.showModal(),
  });

  const body = (): VNode => {
    if (!given || state === "closed") return <TokenPage refusal={given ? problem : undefined} />;
    if (fault)
      return (
        <Notice tone="bad" title="This view could not be drawn">
          {String(fault)}
        </Notice>
      );
    if (!all) return <Notice busy title="Connecting to the server" />;
    if (run === undefined) return <RunsPage runs={all} />;
    if (!info) {
      return (
        <Notice title={`There is no run named “${run}” yet`}>
          It opens here as soon as it starts. <a href="#">See all runs</a>
        </Notice>
      );
    }
    return <RunPage key={run} info={info} tab={tab} />;
  };

  return (
    <div class="app" onClick={releaseFocus} onChange={releaseFocus}>
      <header class="bar">
        <a class="brand" href="#" title="All runs (R)">
          <img src={icon} alt="" width="20" height="20" />
          Elsewise
        </a>
        {all && info && (
          <>
            <select
              class="run-picker"
              aria-label="Run"
              value={run}
              onChange={({ currentTarget }) => (location.hash = fragmentOf({ run: currentTarget.value, view }))}
            >
              {all.map(({ name }) => (
                <option key={name} value={name}>
                  {name}
                </option>
              ))}
            </select>
            <StateBadge info={info} />
            <nav aria-label="Views">
              {TABS.map(({ name, title }, i) => (
                <a key={title} href={linkTo(name)} title={`${title} (${i})`} aria-current={tab.name === name && "page"}>
                  {title}
                </a>
              ))}
            </nav>
          </>
        )}
        <span class="spacer" />
        <button class="quiet" aria-label="Light or dark" title="Light or dark (T)" onClick={toggleTheme}>
          <Icon name={dark ? "sun" : "moon"} />
        </button>
        <button class="quiet" aria-label="Keys" title="Keys (?)" onClick={() => help.current?.showModal()}>
          <Icon name="keys" />
        </button>
      </header>
      {given && <Banners info={info} />}
      <main>{body()}</main>
      <dialog ref={help} aria-label="Keys" onClick={() => help.current?.close()}>
        <h2>Keys</h2>
        <dl class="facts">
          {SHORTCUTS.map(([keys, effect]) => (
            <>
              <dt>{keys.split(" ").map((key) => (key === "…" ? key : <kbd>{key}</kbd>))}</dt>
              <dd>{effect}</dd>
            </>
          ))}
        </dl>
      </dialog>
    </div>
  );
}
