// `elsewise explain`: counterfactuals for one step, a rescue of one episode, or a file of queries.

import { once } from "node:events";
import { resolve } from "node:path";
import {
  adapterFor,
  ALL_METHODS,
  type Answer,
  ElsewiseError,
  isRescueQuery,
  type Query,
  type RescueAnswer,
  type RescueQuery,
  withNames,
} from "@elsewise/client";
import type { RescuerOptions } from "@elsewise/core/rescue";
import type { Simulator } from "@elsewise/core/simulator";
import type { Device } from "@elsewise/engine/devices";
import { type Command, Option } from "commander";
import { type AdapterFlags, adaptersOf, withAdapter } from "../adapters.ts";
import { AGENT_FORMS, type AgentFlags, agentFor, withAgentFlags } from "../agent.ts";
import { withDevice } from "../device.ts";
import { openFor } from "../model.ts";
import { count, each, number, positive, whole } from "../options.ts";
import { queryOf, type QueryOptions, withSettings } from "../query-options.ts";
import { type SimulatorFlags, withSimulatorFlags } from "../simulator-options.ts";
import { progressBar } from "../terminal/progress.ts";
import { saveVideo, type Video, video } from "../video.ts";

interface Options extends QueryOptions, AdapterFlags, AgentFlags, SimulatorFlags {
  queries?: string;
  agent?: string;
  device: Device;
  json?: boolean;
  video?: Video;
}

type Ask = (query: Query | RescueQuery) => Promise<Answer | RescueAnswer>;

/** How many queries are under way, or wait for their turn to be printed. */
const WINDOW = 1024;
/** The options of one question. It takes exactly one of the ways. */
const WAYS = ["up", "down", "change", "to"];
const ONE = ["step", "episode", "outcome", "past", "steady", ...WAYS];

export function register(program: Command): void {
  const way = (name: string, value: string, help: string): Option =>
    new Option(`--${name} ${value}`.trim(), help).conflicts(WAYS.filter((other) => other !== name));
  withAdapter(withDevice(withSimulatorFlags(withAgentFlags(program.command("explain")))))
    .description("find what would have to be different for the agent to think otherwise")
    .argument("<run>", "the run's folder")
    .optionsGroup("One question:")
    .option("--step <n>", "the step to ask about, from 0", whole)
    .addOption(
      new Option("--episode <n>", "or the episode to rescue, from 0, which needs --env")
        .argParser(whole)
        .conflicts("step"),
    )
    .option("--outcome <name>", "value, confidence, riskiness, action or one of your own; for an episode, return")
    .addOption(way("up", "[by]", "raise the outcome, by this much of its own units").argParser(positive))
    .addOption(way("down", "[by]", "lower it").argParser(positive))
    .option("--past <level>", "with --up or --down: go past this level", number)
    .addOption(way("change", "", "any other class of a categorical outcome"))
    .addOption(way("to", "<class>", "this class, by id or label"))
    .option("--steady <outcome>", "hold another outcome steady (repeatable)", each)
    .optionsGroup("Many questions:")
    .addOption(new Option("--queries <file>", "one JSON query a line; prints one JSON answer a line").conflicts(ONE))
    .optionsGroup("Constraints:")
    .option("--freeze <name>", "keep a feature or layer as it is (repeatable)", each)
    .option("--range <name=low:high>", "keep a feature within bounds; either may be left out (repeatable)", each)
    .option("--only-up <name>", "let a feature only rise (repeatable)", each)
    .option("--only-down <name>", "let a feature only fall (repeatable)", each)
    .option("--max-changes <n>", "change at most this many elements, or overrule the agent at this many steps", whole)
    .optionsGroup("Search:")
    .option("--agent <file>", `checks each answer: ${AGENT_FORMS} (default: this run)`)
    .option("--policy <version>", "ask this stored policy (default: the nearest to the one that took the step)", whole)
    .addOption(new Option("--method <name>", "how to search (default: auto); rewind needs --env").choices(ALL_METHODS))
    .option("--raw", "the method as published: judged by its heads alone, with no last stage")
    .option("--count <n>", "look for this many answers that change different things", count)
    .option("--seed <n>", "the same seed gives the same answers", whole)
    .option("--terms <module>", "a module whose `terms` export adds objective terms")
    .optionsGroup("Output:")
    .option(
      "--consequences",
      "with --env: the return that the agent really gets from there (default: for one question)",
    )
    .option("--no-consequences", "leave that out")
    .addOption(
      new Option("--style <style>", "the form of the sentence").choices(["counterfactual", "causal", "adaptive"]),
    )
    .addOption(
      new Option("--video <file>", "with --env: save both futures side by side, as a .gif or .webp")
        .argParser(video)
        .conflicts("queries"),
    )
    .option("--json", "print one question's answer as JSON")
    .action(explain);
}

async function explain(run: string, options: Options): Promise<void> {
  if (options.video && (options.env === undefined || options.consequences === false))
    throw new ElsewiseError("bad_input", "--video needs --env, and the consequences that it plays");
  const simulator =
    options.env === undefined ? undefined : await (await import("../simulator.ts")).simulatorFor(run, options);
  await explainWith(run, options, simulator?.get).finally(() => simulator?.close());
}

async function explainWith(run: string, options: Options, simulator?: () => Promise<Simulator>): Promise<void> {
  const { queries: file, agent, device } = options;
  const given =
    file === undefined ? [queryOf(options)] : await (await import("@elsewise/core/queries")).readQueries(file);
  const queries = given.map((query) => withSettings(query, options));
  const witness = agent === undefined ? undefined : await agentFor(run, agent, options);
  const adapters = await adaptersOf(run, options);
  const sources = { ...adapters, simulator, witness: () => witness };
  // Rescues need no model, which could take long to train.
  if (queries.every(isRescueQuery)) return rescueAll(run, queries, sources, options);

  const { listPolicies } = await import("@elsewise/core/search");
  const moments = queries.filter((query): query is Query => !isRescueQuery(query));
  const explainer = await openFor(moments, run, { device, ...sources }, witness);
  const [learned, latest] = [explainer.policy ?? Infinity, (await listPolicies(run)).at(-1) ?? -1];
  if (explainer.hasModel && learned < latest) {
    console.error(
      `warning: the model knows policy ${learned}, not ${latest}; "elsewise train" will give nearer answers`,
    );
  }
  // Each branch picks an overload.
  const ask: Ask = (query) => (isRescueQuery(query) ? explainer.explain(query) : explainer.explain(query));
  if (file !== undefined) return answerAll(ask, queries, file);

  const answer = await explainer.explain({
    ...(queries[0] as Query),
    consequences: options.consequences ?? simulator !== undefined,
  });
  const { renderAnswer } = await import("../terminal/answer.ts");
  const { layout, outcomes, spec } = explainer;
  const original = await explainer.frameOf(queries[0] as Query);
  const adapter = adapterFor(spec, adapters);
  console.log(options.json ? JSON.stringify(answer) : renderAnswer(answer, { layout, outcomes, adapter, original }));
  if (options.video)
    await saveVideo(new (await import("@elsewise/core/rescue")).Rescuer(sources), answer, options.video);
}

async function rescueAll(
  run: string,
  queries: RescueQuery[],
  sources: RescuerOptions,
  options: Options,
): Promise<void> {
  const rescuer = new (await import("@elsewise/core/rescue")).Rescuer(sources);
  if (options.queries !== undefined)
    return answerAll((query) => rescuer.rescue(query as RescueQuery), queries, options.queries);
  const answer = await rescuer.rescue(queries[0]);
  // The actions may be those of a teammate, whose run lies beside this one.
  const actor = answer.found && answer.team ? resolve(run, "..", answer.team.run) : run;
  const spec = await (await import("@elsewise/core/run")).readManifest(actor);
  const { renderRescue } = await import("../terminal/rescue.ts");
  const { action_space: actions } = withNames(spec, adapterFor(spec, sources));
  console.log(options.json ? JSON.stringify(answer) : renderRescue(answer, actions));
  if (options.video) await saveVideo(rescuer, answer, options.video);
}

/** A query that makes no sense gets its line too, so that answers keep their order and none is lost. */
async function answerAll(answer: Ask, queries: (Query | RescueQuery)[], file: string): Promise<void> {
  const bar = progressBar("explaining");
  const errors: string[] = [];
  const ask = (query: Query | RescueQuery): Promise<object> => answer(query).catch((error: Error) => error);
  const pending = queries.slice(0, WINDOW).map(ask);
  for (let i = 0; i < queries.length; i++) {
    const result = await pending[i % WINDOW];
    if (i + WINDOW < queries.length) pending[i % WINDOW] = ask(queries[i + WINDOW]);
    if (result instanceof Error && !(result instanceof ElsewiseError)) throw result;
    if (result instanceof Error) errors.push(`query ${i + 1} of ${file}: ${result.message}`);
    const line = result instanceof Error ? { found: false, reason: result.message, error: true } : result;
    if (!process.stdout.write(`${JSON.stringify(line)}\n`)) await once(process.stdout, "drain");
    if (!process.stdout.isTTY) bar.update((i + 1) / queries.length);
  }
  bar.clear();
  if (errors.length === 0) return;
  console.error(`error: ${errors[0]}${errors.length > 1 ? ` (and ${errors.length - 1} more)` : ""}`);
  process.exitCode = 1;
}
