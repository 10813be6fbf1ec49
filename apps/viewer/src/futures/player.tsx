// Both futures of an answer, side by side on one timeline.

import { type Film, filmAt, type Futures } from "@elsewise/client";
import { frameAt } from "@elsewise/gym";
import { formatNumber } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useEffect, useMemo, useState } from "preact/hooks";
import { useKeys } from "../keys.ts";
import { Icon } from "../parts/icon.tsx";
import { Loaded } from "../parts/notice.tsx";
import { SceneView } from "../parts/scene.tsx";
import { useRemote } from "../remote.ts";
import type { Run } from "../run.ts";
import { observer } from "../server.ts";

export function FuturesPlayer({ run, answer }: { run: Run; answer: object }): VNode {
  const remote = useRemote([run.name, answer], (signal) =>
    observer.view<Futures>(run.name, "futures", { answer }, { signal }),
  );
  return (
    <Loaded remote={remote.stale ? { ...remote, data: undefined } : remote} doing="Playing both futures">
      {(futures) => <Playback run={run} futures={futures} />}
    </Loaded>
  );
}

function Playback({ run, futures }: { run: Run; futures: Futures }): VNode {
  const { films, times, point_of_no_return: noReturn } = futures;
  const [first, last] = [times[0], times[times.length - 1]];
  const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
  const [{ time, playing }, setState] = useState({ time: first, playing: !isCalm });
  const next = times.find((at) => at > time);
  useEffect(() => {
    if (!playing) return;
    // A key may have paused it since the timer was set.
    const advance = (): void =>
      setState((now) => (now.playing ? { time: next ?? last, playing: next !== undefined } : now));
    const timer = setTimeout(advance, futures.frame_ms);
    return () => clearTimeout(timer);
  }, [playing, next]);

  const go = (to: number): void => setState({ time: to, playing: false });
  const toggle = (): void => setState({ time: !playing && next === undefined ? first : time, playing: !playing });
  const [back, forward] = [() => go(times.findLast((at) => at < time) ?? first), () => go(next ?? last)];
  useKeys({ " ": toggle, arrowleft: back, arrowright: forward, home: () => go(first), end: () => go(last) }, true);
  const share = (steps: number): string => `${(100 * steps) / Math.max(1, last - first)}%`;

  return (
    <div class="futures">
      <div class="sides">
        {films.map((film) => (
          <Side key={film.title} run={run} film={film} time={time} />
        ))}
      </div>
      {futures.undrawn && <p class="hint">These are observations, because {futures.undrawn}</p>}
      <div class="playback">
        <div class="row">
          <button aria-label={playing ? "Pause" : "Play"} title="Play or pause (Space)" onClick={toggle}>
            <Icon name={playing ? "pause" : "play"} />
          </button>
          <button aria-label="Previous frame" onClick={back}>
            <Icon name="back" />
          </button>
          <button aria-label="Next frame" onClick={forward}>
            <Icon name="forward" />
          </button>
          <span class="spacer" />
          {noReturn !== undefined && (
            <button class="link key no-return" onClick={() => go(noReturn)}>
              Point of no return, step {noReturn}
            </button>
          )}
          {films[1].overruled.length > 0 && <span class="key overruled">Overruled</span>}
        </div>
        <div class="names">
          {films.map(({ title }) => (
            <span key={title}>{title}</span>
          ))}
        </div>
        <div class="tracks">
          {films.map((film) => (
            <div key={film.title} class="track" style={{ width: share(film.times[film.times.length - 1] - first) }} />
          ))}
          {films[1].overruled.map((at) => (
            <i key={at} class="overruled" style={{ left: share(at - first), width: share(1) }} />
          ))}
          {noReturn !== undefined && <i class="no-return" style={{ left: share(noReturn - first) }} />}
          <i class="now" style={{ left: share(time - first) }} />
          <input
            type="range"
            aria-label="Step of the episode"
            min={first}
            max={last}
            value={time}
            onInput={({ currentTarget }) => go(currentTarget.valueAsNumber)}
          />
        </div>
        <div class="ends">
          <span>step {first}</span>
          <span>step {last}</span>
        </div>
      </div>
    </div>
  );
}

function Side({ run, film, time }: { run: Run; film: Film; time: number }): VNode {
  const { frame, ended, overruled } = filmAt(film, time);
  const addresses = useMemo(() => film.images?.map((bytes) => URL.createObjectURL(new Blob([bytes.slice()]))), [film]);
  useEffect(() => () => addresses?.forEach((address) => URL.revokeObjectURL(address)), [addresses]);
  const seen = useMemo(() => film.observations && frameAt(run.layout, film.observations, frame), [film, frame]);
  return (
    <article aria-label={film.title} class={overruled ? "overruled" : ""}>
      <h3>
        {film.title}
        {overruled && <small class="state overruled">overruled</small>}
        {ended && <small class="state">{film.ending ?? "unfinished"}</small>}
        <span class="spacer" />
        <small>
          step <b>{film.times[frame]}</b> · return <b>{formatNumber(film.returns[frame])}</b>
        </small>
      </h3>
      {addresses && <img src={addresses[frame]} alt={`${film.title}, step ${film.times[frame]}`} />}
      {seen && <SceneView run={run} frame={seen} />}
    </article>
  );
}
