import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { adapterFor } from "@elsewise/client";
import { nameFeatures } from "@elsewise/gym";
import { expect, it, onTestFinished, vi } from "vitest";
import { adaptersFor, findModule } from "../../src/adapters/index.ts";
import { batch, observer, raw, recorder, serve, spec, temporary, until } from "./fixture.ts";

const dot = (x, fill = "#f00") => ({ width: 9, height: 9, shapes: [{ type: "circle", x, y: 1, radius: 1, fill }] });
const frames = (...firsts) => ({ frames: firsts.map((first) => Float64Array.of(first, 0)) });

function moduleWith(code) {
  const path = join(temporary(), "adapter.mjs");
  writeFileSync(path, code);
  return path;
}

async function recorded(server, options) {
  const made = recorder(server, options);
  onTestFinished(() => made.close());
  made.recordBatch(batch(0, 10));
  await made.flush();
  return made;
}

it("takes each part from the first adapter that has it, and no rules from a scene that only guesses", () => {
  class Own {
    rule = "own";
    matches = () => true;
    violations() {
      return [this.rule];
    }
  }
  const scenes = [{ matches: () => true, draw: () => dot(1), violations: () => ["built in"] }];
  const other = { matches: (id) => id === "Other-v0", draw: () => dot(2) };
  const { draw, violations } = adapterFor(spec, { adapters: [other, new Own()], scenes });
  expect([draw(), violations()]).toEqual([dot(1), ["own"]]);
  expect(adapterFor(spec, { scenes }).violations).toBeUndefined();
  expect(adapterFor({ ...spec, env_id: "Any-v0" }, { scenes }).violations()).toEqual(["built in"]);
});

it("finds a package that is installed in the working folder, and keeps its proposers to its own environment", async () => {
  const project = temporary();
  const folder = join(project, "node_modules", "lift-adapter");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ type: "module", exports: { import: "./main.js" } }));
  const code =
    'export const adapter = { matches: (id) => id === "Lift-v0" }, proposers = [{ name: "lift", start() {} }];';
  writeFileSync(join(folder, "main.js"), code);
  const cwd = vi.spyOn(process, "cwd").mockReturnValue(project);
  const url = findModule("lift-adapter");
  cwd.mockRestore();
  expect((await adaptersFor({ ...spec, env_id: "Lift-v0" }, [url])).proposers).toMatchObject([{ name: "lift" }]);
  expect((await adaptersFor({ ...spec, env_id: "Other-v0" }, [url])).proposers).toEqual([]);
});

it.each([
  ["export const adaptor = {};", "but has [adaptor]"],
  ["export const adapter = { draw() {} };", "at adapter.matches: expected a function"],
  ["export const adapters = [{ matches() {}, violations: [] }];", "at adapters.0.violations: expected a function"],
  ['throw new Error("no licence");', "no licence"],
])("says what is wrong with the module %s", async (code, message) => {
  await expect(adaptersFor(spec, [moduleWith(code)])).rejects.toThrow(message);
});

it("names, draws and judges with the server's module, and then with a client's adapter for as long as it is offered", async () => {
  const module = moduleWith(`export const adapter = {
    matches: () => true,
    nameObservations: (space) => ({ ...space, features: [{ name: "floor" }, { name: "load" }] }),
    draw: (layout, [floor]) => ({ width: 9, height: 9, shapes: [{ type: "circle", x: floor, y: 1, radius: 1, fill: "#f00" }] }),
    violations: (layout, [floor]) => (floor < 0 ? ["it is underground"] : []),
  };`);
  const server = await serve({ adapters: [module] });
  await recorded(server);
  const [asker, lender] = [observer(server), observer(server)];
  const summary = await asker.view("run", "summary");
  expect(summary).toMatchObject({ drawn: true, spec: { observation_space: { features: [{ name: "floor" }, {}] } } });
  expect(await asker.view("run", "draw", frames(3, 4))).toEqual([dot(3), dot(4)]);
  await expect(asker.view("run", "draw", { frames: [new Float64Array(3)] })).rejects.toThrow("needs 2 values");

  const offer = lender.offerAdapter("run", {
    draw: (layout, [floor]) => dot(floor, "blue"),
    violations: (layout, [floor]) => (floor % 1 ? ["it is between floors"] : []),
  });
  await offer.ready;
  expect((await asker.runs())[0].adapter).toEqual(["draw", "violations"]);
  expect(await asker.view("run", "violations", frames(1, -0.5))).toEqual([
    [],
    ["it is between floors", "it is underground"],
  ]);
  const answer = { step: 3, text: "", before: {}, observation: [5, 0] };
  expect((await asker.view("run", "picture", { answer })).svg).toMatch(/cx="3"[^>]*blue.*cx="5"[^>]*blue/);

  offer.close();
  await until(async () => !(await asker.runs())[0].adapter);
  expect(await asker.view("run", "draw", frames(3))).toEqual([dot(3)]);
});

it("puts a recorder's names in the run, and reports what goes wrong in its adapter", async () => {
  const server = await serve();
  const adapter = {
    nameObservations: (space) => nameFeatures(space, [{ name: "floor" }, { name: "load" }]),
    draw(layout, [floor]) {
      if (floor === 13) throw new Error("there is no such floor");
      return dot(floor, floor === 7 ? "url(elsewhere.svg)" : "#f00");
    },
  };
  await recorded(server, { adapter });
  const asker = observer(server);
  const { spec } = await until(async () => (await asker.runs()).find((run) => run.adapter));
  expect(spec.observation_space.features).toEqual([{ name: "floor" }, { name: "load" }]);
  expect(await asker.view("run", "draw", frames(1))).toEqual([dot(1)]);
  await expect(asker.view("run", "draw", frames(13))).rejects.toThrow("failed in draw: Error: there is no such floor");
  await expect(asker.view("run", "draw", frames(7))).rejects.toThrow("expected a CSS colour");

  const leaving = await raw(server);
  await leaving.ask({ type: "subscribe", id: 1, topic: "adapter", run: "run", parts: ["draw"] });
  const asking = asker.view("run", "draw", frames(1));
  await leaving.next();
  leaving.socket.terminate();
  await expect(asking).rejects.toMatchObject({ code: "unavailable" });
});
