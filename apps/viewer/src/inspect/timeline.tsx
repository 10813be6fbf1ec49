// The bottom of the Inspect view: playback, and the outcomes over an episode or over the whole run.

import { actionNamesOf } from "@elsewise/gym";
import { formatValue } from "@elsewise/gym/picture";
import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { useKeys } from "../keys.ts";
import { count, NumberField, Segments, Select } from "../parts/controls.tsx";
import { Icon } from "../parts/icon.tsx";
import { useView } from "../remote.ts";
import { amend, route } from "../route.ts";
import type { Run } from "../run.ts";
import { Lanes } from "./lanes.tsx";
import type { Moment } from "./moments.ts";
import { TeamSwitch } from "./team.tsx";

interface TimelineProps {
  run: Run;
  step: number;
  moment: Moment;
  playing: boolean;
  setPlaying(playing: boolean): void;
}

const SPEEDS = [2, 5, 15, 30, 60].map((speed) => [speed, `${speed} steps/s`] as const);

export function TimelinePanel({ run, step, moment, playing, setPlaying }: TimelineProps): VNode {
  const { episode, neighbours } = moment;
  const whole = route.get().scope === "run";
  const further = route.get().further !== undefined;
  const [speed, setSpeed] = useState(run.layout.leaves.some((leaf) => leaf.grid) ? 5 : 15);
  const scope = whole ? undefined : episode.episode;
  const [zoom, setZoom] = useState<{ scope?: number; from: number; to: number }>();
  const span = zoom && zoom.scope === scope ? { from: zoom.from, to: zoom.to } : undefined;

  const refresh = run.indexed;
  const { data: overview, reload } = useView(run.name, "timeline", {}, { refresh });
  // The end of reading is worth showing at once.
  useEffect(() => (run.reading ? reload : undefined), [run.reading]);
  const detail = useView(run.name, "timeline", whole && !span ? undefined : { episode: scope, ...span }, {
    refresh: whole ? refresh : episode.length,
    delayMs: 30,
  }).data;
  const shown = whole && !span ? overview : detail;

  const seek = (to: number | undefined): void => void (to !== undefined && amend({ step: to }));
  const ended = moment.step === episode.last;
  const toggle = (): void => {
    if (!playing && ended) seek(episode.first);
    setPlaying(!playing);
  };
  useEffect(() => {
    if (!playing || moment.step !== step) return;
    if (ended && (episode.ending !== "open" || run.info.state !== "live")) return setPlaying(false);
    const timer = setTimeout(() => seek(moment.away(1)), 1000 / speed);
    return () => clearTimeout(timer);
  }, [playing, moment, step, speed]);
  useKeys({
    arrowleft: (event) => seek(moment.away(event.shiftKey ? -10 : -1)),
    arrowright: (event) => seek(moment.away(event.shiftKey ? 10 : 1)),
    home: () => seek(episode.first),
    end: () => seek(episode.last),
    "[": () => seek(neighbours.previous),
    "]": () => seek(neighbours.next),
    " ": toggle,
  });

  const zoomBy = (factor: number, around: number): void => {
    const [first, end] = whole ? [0, run.indexed] : [episode.first, episode.last + 1];
    const { from, to } = span ?? { from: first, to: end };
    const length = Math.max((16 * (end - first)) / (whole ? end : episode.length), (to - from) * factor);
    const start = Math.max(first, Math.min(end - length, around - ((around - from) * length) / (to - from)));
    setZoom(length < end - first ? { scope, from: Math.round(start), to: Math.round(start + length) } : undefined);
  };
  const button = (icon: Parameters<typeof Icon>[0]["name"], title: string, to: number | undefined): VNode => (
    <button
      class="quiet"
      aria-label={title}
      title={title}
      disabled={to === undefined || to === step}
      onClick={() => seek(to)}
    >
      <Icon name={icon} />
    </button>
  );
  const values = { ...moment.outcomes, reward: moment.reward, return: episode.return };
  const lanes = { run, step, values, onSeek: seek };
  // Classes have no mean, so they are shown only where a point is one step.
  const drawable = shown?.series.filter(({ name }) => shown.width === 1 || !run.outcome(name)?.categorical);
  const usual = drawable?.filter(({ name }) => Object.hasOwn(values, name) || run.outcome(name));
  const series = further ? drawable : usual;
  const strip = overview?.series.find(({ name }) => name === "return") ?? overview?.series[0];

  return (
    <section class="timeline" aria-label="Timeline">
      <div class="transport">
        {button("previous", "Previous episode", neighbours.previous)}
        {button("back", "Previous step", moment.away(-1))}
        <button class="play" aria-label={playing ? "Pause" : "Play"} title="Play or pause (Space)" onClick={toggle}>
          <Icon name={playing ? "pause" : "play"} />
        </button>
        {button("forward", "Next step", moment.away(1))}
        {button("next", "Next episode", neighbours.next)}
        <Select label="Speed" value={speed} options={SPEEDS} onChange={setSpeed} />
        <label>
          Step
          <NumberField label="Step" whole min={0} max={run.steps - 1} value={step} onChange={seek} />
        </label>
        <TeamSwitch run={run} step={step} />
        <p class="place">
          <span>
            Episode <b>{count(episode.episode)}</b>
          </span>
          <span>
            time <b>{count(moment.time)}</b> of {count(episode.length)}
          </span>
          <span>{episode.ending === "open" ? "unfinished" : episode.ending}</span>
          <span>
            policy <b>{moment.policy}</b>
          </span>
          {moment.action.length > 0 && (
            <span>
              took <b>{actionText(run, moment.action)}</b>
            </span>
          )}
        </p>
        {usual?.length !== drawable?.length && (
          <label title="Goal conduciveness, incongruity, stochasticity and familiarity, where the run allows them">
            <input type="checkbox" checked={further} onChange={() => amend({ further: further ? undefined : 1 })} />
            Further outcomes
          </label>
        )}
        {span && <button onClick={() => setZoom(undefined)}>Zoom out</button>}
        {run.info.state === "live" && <button onClick={() => seek(run.latest)}>Latest episode</button>}
        <Segments
          label="Scope"
          value={whole}
          options={[
            [false, "Episode"],
            [true, "Whole run"],
          ]}
          onChange={(all) => amend({ scope: all ? "run" : undefined })}
        />
      </div>
      <div class="timeline-lanes">
        {shown && series && (
          <Lanes
            {...lanes}
            label={shown.times ? "time in episode" : "step of run"}
            timeline={shown}
            series={series}
            onZoom={zoomBy}
          />
        )}
      </div>
      {overview && strip && (!whole || span) && (
        <Lanes {...lanes} label="whole run" timeline={overview} series={[strip]} />
      )}
    </section>
  );
}

function actionText({ spec }: Run, action: number[]): string {
  const features = actionNamesOf(spec.action_space);
  return action.map((value, i) => formatValue(value, features[i])).join(", ");
}
