// An evaluation as titled tables and figures, which the terminal and the HTML report both show.

import type { Chart } from "./charts.ts";
import type { Evaluation } from "./evaluate.ts";

export interface Section {
  title: string;
  note: string;
  /** The first row is the heading. Empty when the run does not allow this section, and the note says why. */
  rows: string[][];
  charts: Chart[];
}

type Row = Evaluation["methods"][number];

const MOST_DRIVERS = 5;
const MEASURES = ["valid", "agent", "odiff", "anomaly", "round trip", "changed", "impossible", "calls"];
const LATENTS = { joint: "joint", reconstruction: "reconstruction only" };

const share = (value: number | null): string => value?.toFixed(3) ?? "–";

function amount(value: number | null | undefined): string {
  if (value == null) return "–";
  if (value > 0 && value < 0.001) return value.toExponential(1);
  return value >= 1000 ? value.toFixed(0) : String(Number(value.toPrecision(3)));
}

export function sectionsOf(evaluation: Evaluation): Section[] {
  return [...methodSections(evaluation), ...modelSections(evaluation), drivers(evaluation), whyNot(evaluation)];
}

/** What was asked, and who judged it. */
export function summaryOf({ goals, witnessed, seed, model_version, training_witness_calls }: Evaluation): string {
  const asked = [...new Set(goals.map(({ outcome, by }) => `${outcome} by ${amount(by)}`))];
  const count = goals.reduce((sum, { queries }) => sum + queries, 0);
  const judge =
    witnessed.length > 0
      ? `The agent judged ${witnessed.join(", ")}; it was asked about ${training_witness_calls} observations in training.`
      : "No agent could be asked; --agent FILE.onnx gives its verdict.";
  return `${count} queries, up and down: ${asked.join(", ")}. Model ${model_version}, seed ${seed}. ${judge}`;
}

function methodSections({ methods }: Evaluation): Section[] {
  const cells = (row: Row): string[] => [
    ...[row.valid, row.agent].map(share),
    ...[row.odiff, row.anomaly, row.round_trip, row.changed].map(amount),
    String(row.impossible ?? "–"),
    amount(row.witness_calls),
  ];
  const name = ({ method, without }: Row): string => (without ? `${method}, no ${without}` : method);
  const table = (rows: Row[]): string[][] => [
    ["method", ...MEASURES],
    ...rows.map((row) => [name(row), ...cells(row)]),
  ];
  const reach = (rows: Row[], by: "valid" | "agent"): Chart[] => {
    const series = rows.flatMap((row) => (row.reach[by] ? [{ label: name(row), points: row.reach[by] }] : []));
    const title = `${by === "valid" ? "Valid" : "Confirmed"} answers against distance`;
    return series.length > 0 ? [{ kind: "steps", title, x: "odiff, at most", y: "share of queries", series }] : [];
  };
  const bars = (
    title: string,
    key: "valid" | "agent" | "odiff" | "anomaly" | "impossible",
    groups: [string, Row[]][],
  ): Chart[] => {
    const series = groups.map(([label, rows]) => ({ label, values: rows.map((row) => row[key]) }));
    const categories = groups[0][1].map(({ method }) => method);
    return series.some(({ values }) => values.some((value) => value !== null))
      ? [{ kind: "bars", title, categories, series }]
      : [];
  };

  const checked = methods.filter(({ raw }) => !raw);
  const published = methods.filter(({ raw, latent, without }) => raw && latent === "joint" && !without);
  const ablated = methods.filter(({ raw, method }) => raw && method !== "nun");
  const pairs = (["joint", "reconstruction"] as const).flatMap((latent) =>
    [true, false].map((adjusted): [string, Row[]] => [
      `${LATENTS[latent]}, ${adjusted ? "adjusted" : "not adjusted"}`,
      ablated.filter((row) => row.latent === latent && !row.without === adjusted),
    ]),
  );
  const single: [string, Row[]][] = [["as published", published]];
  return [
    {
      title: "Checked",
      note:
        "Every answer has passed the last stage. valid and agent are shares of all queries: answered, and borne out by " +
        "the agent. odiff, anomaly, round trip (the paper's score) and changed are means over answers, " +
        " impossible counts those that break the " +
        "environment's rules, which the last stage itself enforces, and calls is the agent's work for one query.",
      rows: table(checked),
      charts: reach(checked, checked[0].agent === null ? "valid" : "agent"),
    },
    proposers(
      checked.filter(({ method }) => method === "auto"),
      name,
    ),
    {
      title: "As published (--raw)",
      note: "The model's heads alone say what is valid. auto has no raw form.",
      rows: table(published),
      charts: [
        ...bars("Distance (odiff)", "odiff", single),
        ...bars("Anomaly score", "anomaly", single),
        ...bars("Valid, by the heads", "valid", single),
        ...reach(published, "valid"),
        ...reach(published, "agent"),
      ],
    },
    {
      title: "Plausibility adjustment and latent space (--raw)",
      note: "gradient with no adjustment, on the latent trained for reconstruction only, is xGEMs.",
      rows: [
        ["method", "latent", ...MEASURES.slice(0, -1)],
        ...ablated.map((row) => [name(row), LATENTS[row.latent], ...cells(row).slice(0, -1)]),
      ],
      charts: [
        ...bars("Valid, by the heads", "valid", pairs),
        ...bars("Borne out by the agent", "agent", pairs),
        ...bars("Distance (odiff)", "odiff", pairs),
        ...bars("Anomaly score", "anomaly", pairs),
        ...bars("Answers that break a rule", "impossible", pairs),
      ],
    },
  ];
}

function proposers(rows: Row[], nameOf: (row: Row) => string): Section {
  const names = [...new Set(rows.flatMap((row) => Object.keys(row.proposers)))].sort();
  return {
    title: "Where auto's answers come from",
    note: "The share of the answers that each proposer began, before they were repaired and shrunk.",
    rows: [
      ["method", ...names],
      ...rows.map((row) => [nameOf(row), ...names.map((name) => share(row.proposers[name] ?? 0))]),
    ],
    charts: [],
  };
}

function modelSections({ held_out, round_trips, anomaly_threshold: tested }: Evaluation): Section[] {
  const outcomes = Object.keys(held_out.joint.errors);
  const series = round_trips.map(({ start, latent, loss }) => ({
    label: `${LATENTS[latent]}, ${start}`,
    points: loss.map((value, trip): [number, number] => [trip + 1, value]),
  }));
  const impossible =
    tested?.labels === "rules"
      ? "raw answers and corrupted frames that break the environment's rules"
      : "corrupted frames that were never recorded. The environment's rules are not known, so some of those may be possible";
  return [
    {
      title: "Held-out error",
      note: "Squared error with outcomes scaled to [−1, 1], or the share of wrong classes; reconstruction is in odiff.",
      rows: [
        ["latent", ...outcomes, "reconstruction"],
        ...(["joint", "reconstruction"] as const).map((latent) => {
          const { errors, reconstruction } = held_out[latent];
          return [LATENTS[latent], ...outcomes.map((name) => amount(errors[name])), amount(reconstruction)];
        }),
      ],
      charts: [],
    },
    {
      title: "Repeated round trips",
      note: "The odiff that each further encoding and decoding adds, from recorded frames and from gradient's unadjusted answers.",
      rows: [
        ["trip", ...series[0].points.map(([trip]) => String(trip))],
        ...series.map(({ label, points }) => [label, ...points.map(([, loss]) => amount(loss))]),
      ],
      charts: [{ kind: "lines", title: "Loss over round trips", x: "trip", y: "odiff", series }],
    },
    {
      title: "Anomaly threshold",
      note: tested
        ? `Held-out frames, against as many ${impossible}. Half of the episodes tune the threshold, and half test it.`
        : "There are too few held-out episodes, or too few impossible scenes, to tune and test a threshold.",
      rows: tested
        ? [
            ["threshold", "test scenes", "impossible", "accuracy"],
            [...[tested.threshold, tested.scenes, tested.impossible].map(amount), share(tested.accuracy)],
          ]
        : [],
      charts: tested
        ? [
            {
              kind: "lines",
              title: "Impossible scenes caught, as the threshold falls",
              x: "share of possible scenes flagged",
              y: "share caught",
              series: [{ label: "anomaly score", points: tested.roc }],
            },
          ]
        : [],
    },
  ];
}

function drivers({ drivers: outcomes }: Evaluation): Section {
  const rows = outcomes.flatMap(({ outcome, policies, ...all }) =>
    (policies.length > 1 ? policies : [{ ...all, policy_version: null, shift: null }]).map((policy) => {
      const told = policy.drivers.slice(0, MOST_DRIVERS).map(({ name, share: credit, sign }) => {
        return `${name} ${Math.round(100 * credit)}%${sign > 0.5 ? " (+)" : sign < -0.5 ? " (−)" : ""}`;
      });
      return [
        outcome,
        String(policy.policy_version ?? "–"),
        String(policy.answers),
        share(policy.shift),
        told.join(", "),
      ];
    }),
  );
  const versioned = outcomes.some(({ policies }) => policies.length > 1);
  const table = [["outcome", "policy", "answers", "shift", "drivers"], ...rows];
  return {
    title: "What drives each outcome",
    note:
      "Each feature's share of auto's changes. (+): more of it mostly raised the outcome; (−): mostly lowered it." +
      (versioned ? " shift is the share that went to other features since the policy before." : ""),
    rows: versioned ? table : table.map((row) => [row[0], row[2], row[4]]),
    charts: [],
  };
}

function whyNot({ why_not: sets }: Evaluation): Section {
  const rows = sets.flatMap(({ captions, accuracy, checkers }) =>
    checkers.map(({ checker, answered, phrase_error, accuracy: after }) => [
      checker,
      captions,
      ...[answered, phrase_error, accuracy, after].map(share),
    ]),
  );
  const heading = ["checker", "captions", "answered", "phrase error", "accuracy before", "accuracy after"];
  return {
    title: "Why not that action?",
    note:
      rows.length > 0
        ? `On ${sets[0].frames} held-out frames. Phrase error is the share of phrases called absent that are present. ` +
          "A text classifier's accuracy should drop once the phrase is added to a true description."
        : "This needs discrete actions, and phrases that are typical of them.",
    rows: rows.length > 0 ? [heading, ...rows] : [],
    charts: [],
  };
}
