import { discrete } from "@elsewise/gym";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readQueries } from "../../src/run/queries.ts";
import { file, imported } from "./recordings.ts";

const CLEAN = `x,speed θ,action,reward,done,value,probs_0,probs_1
0.5,-1.25,0,1,false,1234.5,0.25,0.75
1.125,2,1,,true,2.5,0.5,0.5
`;
const semicolons = CLEAN.replaceAll(",", ";").replaceAll(".", ",");

test("a table's other columns are the observation", async () => {
  const { spec, steps } = await imported("a.csv", CLEAN);
  expect(spec).toEqual({
    observation_space: { type: "Box", shape: [2], dtype: "float64", features: [{ name: "x" }, { name: "speed θ" }] },
    action_space: discrete(2),
  });
  expect(steps).toMatchObject({
    observations: [Float64Array.of(0.5, -1.25, 1.125, 2)],
    rewards: Float64Array.of(1, NaN),
    terminations: Uint8Array.of(0, 1),
    outputs: { value: Float64Array.of(1234.5, 2.5), probs: Float64Array.of(0.25, 0.75, 0.5, 0.5) },
  });
});

test.each(
  Object.entries({
    "a byte-order mark and CRLF": `\uFEFF${CLEAN.replaceAll("\n", "\r\n")}`,
    "UTF-16 with tabs": Buffer.from(`\uFEFF${CLEAN.replaceAll(",", "\t")}`, "utf16le"),
    "semicolons and decimal commas": semicolons,
    "thousands with decimal commas": semicolons.replace("1234,5", "1.234,5"),
    thousands: CLEAN.replace("1234.5", '"1,234.5"'),
    "a title and empty rows": `Rollouts, May\n\n${CLEAN.replaceAll("\n", "\n,,,\n\n")}`,
    "letter case and spaces": CLEAN.replace("action,reward", "Action,REWARD")
      .replace("true", "TRUE")
      .replaceAll(",", " , "),
    "an index column": CLEAN.replace(/^(?=.)/gm, (_, at) => (at ? `${at},` : ",")),
    "a column of remarks": CLEAN.replace("probs_1", "probs_1,Remarks")
      .replace("0.75", "0.75,odd")
      .replace(/5\n$/, "5,\n"),
    "a true minus sign": CLEAN.replace("-", "−"),
    "a repeated header": CLEAN.replace("\n1.1", `\n${CLEAN.split("\n")[0]}\n1.1`),
  }),
)("a CSV with %s reads like a clean one", async (_, contents) => {
  const [clean, other] = [await imported("a.csv", CLEAN), await imported("a.CSV", contents)];
  expect([other.spec, other.steps]).toEqual([clean.spec, clean.steps]);
});

test.each([
  ['x,value\n1,"1,234"\n', 'value in line 2 has 1,234, where "," could mark decimals or thousands'],
  ["x;value\n0,5;1.234\n0.5;1\n", 'value in line 2 has 1.234, where "."'],
  [CLEAN.replace("-1.25", "fast"), 'speed θ in line 2 must be a number, but is "fast"'],
  [`${CLEAN}\n1,2\n`, "line 5 has 2 cells, but the header has 8"],
  [CLEAN.replace("probs_1", "probs_2"), "probs_2 does not follow on from probs_0"],
  [CLEAN.replace("x", "Value"), 'two columns are named "value"'],
  [CLEAN.replace("0.75", "0.25"), "in line 2 they sum to 0.5"],
  ["x,reward\n1,good\n", 'reward must hold numbers, but has "good"'],
  ["1,2\n3,4\n", "is a header"],
  ["x,value\n", "there are no steps"],
  [Buffer.from("é,value\n1,2\n", "latin1"), "line 1 is not UTF-8"],
])("a CSV that is faulty or ambiguous is refused by line (%#)", async (contents, message) => {
  await expect(imported("a.csv", contents)).rejects.toThrow(message);
});

test("the rest of the file settles whether a mark separates thousands", async () => {
  const valueOf = async (table: string) => (await imported("a.csv", table)).steps.outputs.value![0];
  const tables = ["0,5;1.234", "0,5;1,234", "0.5;1,234", "1;1.234"].map((row) => `x;value\n${row}\n`);
  expect(await Promise.all(tables.map(valueOf))).toEqual([1234, 1.234, 1234, 1.234]);
});

test("words are categories, and features and outcomes can be chosen", async () => {
  const table = "sky,armed,note,fate,episode\nSun,true,1x,won,4\nrain,false,2,lost,4\nsun,true,3,won,9\n";
  const { reader, spec, steps } = await imported("a.csv", table, { features: ["sky", "armed"], outcomes: ["fate"] });
  expect(reader.layout.leaves[0].features).toEqual([
    { name: "sky", categorical: true, labels: { 0: "rain", 1: "Sun" } },
    { name: "armed", categorical: true },
  ]);
  expect(spec.outcomes).toEqual([{ name: "fate", categorical: true, labels: { 0: "lost", 1: "won" } }]);
  expect([[...steps.observations[0]], [...steps.custom.fate], [...steps.episodes]]).toEqual([
    [1, 1, 0, 0, 1, 1],
    [1, 0, 1],
    [0, 0, 1],
  ]);
});

test("numbered features and nested outputs are told apart", async () => {
  const { reader, steps } = await imported("a.jsonl", '{"t": 0, "t1": 0.5, "t2": 1, "outputs": {"q": [1, 2]}}');
  expect(reader.layout.leaves[0].features.map(({ name }) => name)).toEqual(["t1", "t2"]);
  expect([...steps.outputs.q!]).toEqual([1, 2]);
});

test("a cell may hold an array, as pandas writes it", async () => {
  const { steps } = await imported("a.csv", 'obs,q\n"[[1.5 2. ]\n [3.  4. ]]","[1e-3, 2]"\n');
  expect([[...steps.observations[0]], [...steps.outputs.q!]]).toEqual([
    [1.5, 2, 3, 4],
    [0.001, 2],
  ]);
});

test("JSON Lines may nest, lack outputs at first, and hold Python's NaN", async () => {
  const lines = `{"Observation": {"map": [[0, 1], [1, 0]], "fuel": 3}, "caption": "NaN, 7"}\r
    \r
    {"observation": {"map": [[0, 0], [1, 1]], "fuel": 2.5}, "value": -Infinity, "q": [1, NaN], "caption": "12"}`;
  const { reader, steps } = await imported("a.jsonl", lines);
  expect(reader.layout.leaves.map(({ name, dtype, shape }) => [name, dtype, shape])).toEqual([
    ["map", "bool", [2, 2]],
    ["fuel", "float64", []],
  ]);
  expect([...steps.outputs.value!, ...steps.outputs.q!]).toEqual([NaN, -Infinity, NaN, NaN, 1, NaN]);
  expect(steps.captions).toEqual(["NaN, 7", "12"]);
  const ragged = imported("a.jsonl", '{"obs": [1, 2]}\n\n{"obs": [1]}');
  await expect(ragged).rejects.toThrow("obs in line 3 must have the shape (2,), but has (1,)");
  await expect(imported("a.jsonl", '{"obs": [1, 2]}\n{"obs": [1')).rejects.toThrow("a.jsonl line 2");
  await expect(imported("a.jsonl", '{"obs": [1, 2]}\n{"value": 1}')).rejects.toThrow("line 2 has no observation");
});

test("any numbers survive both kinds of table exactly", async () => {
  const number = fc
    .oneof(fc.nat(3), fc.integer(), fc.double({ noNaN: true, noDefaultInfinity: true }))
    .map((x) => x + 0);
  const property = fc.asyncProperty(
    fc.array(fc.tuple(number, number, number), { minLength: 1, maxLength: 150, size: "max" }),
    async (rows) => {
      const csv = await imported("a.csv", `obs_0,obs_1,reward\n${rows.join("\n")}`);
      const jsonl = await imported(
        "a.jsonl",
        rows.map(([a, b, reward]) => JSON.stringify({ obs: [a, b], reward })).join("\n"),
      );
      for (const { steps } of [csv, jsonl]) {
        expect(rows.map((_, i) => [...steps.observations[0].slice(2 * i, 2 * i + 2), steps.rewards![i]])).toEqual(rows);
      }
    },
  );
  await fc.assert(property, { seed: 2, numRuns: 15 });
});

test("queries may be typed loosely, and a fault names its line", async () => {
  const typed = `\uFEFF\r\n {"Step": 3, "GOALS": [{"Outcome": "Mine", "direction": "UP", "by": null}], "method": "NUN", "one_way": {"Fuel": "Down"}}\r\n`;
  const query = { step: 3, goals: [{ outcome: "Mine", direction: "up" }], method: "nun", one_way: { Fuel: "down" } };
  expect(await readQueries(file("q.jsonl", typed))).toEqual([query]);
  expect(await readQueries(file("q.jsonl", Buffer.from(typed, "utf16le")))).toEqual([query]);
  await expect(readQueries(file("q.jsonl", `${typed}{"step": -1, "goals": []}`))).rejects.toThrow("q.jsonl line 3 at");
  await expect(readQueries(file("q.jsonl", `${typed}{step: 1}`))).rejects.toThrow("q.jsonl line 3:");
  expect(await readQueries(file("q.jsonl", `# Why so low?\n// Step 3\n${typed.slice(1)}`))).toEqual([query]);
  await expect(readQueries(file("q.jsonl", JSON.stringify([query])))).rejects.toThrow("line 1 starts a JSON list");
  await expect(readQueries(file("q.jsonl", "\n"))).rejects.toThrow("holds no queries");
  await expect(readQueries("absent.jsonl")).rejects.toThrow("there is no file absent.jsonl");
});

test("actions can be named", async () => {
  const named = async (text, ...actionNames) => (await imported("a.csv", text, { actionNames })).spec.action_space;
  expect((await named(CLEAN, "left", "right")).features).toEqual([
    { name: "action", labels: { 0: "left", 1: "right" } },
  ]);
  expect(await named("x,action\n1,0\n2,1\n", "left", "right", "never taken")).toMatchObject({ n: 3 });
  expect((await named("x,action_0,action_1\n1,0.5,0.1\n", "hip", "knee")).features).toEqual([
    { name: "hip" },
    { name: "knee" },
  ]);
  await expect(named(CLEAN, "left")).rejects.toThrow("1 action names, but the action has 2 choices");
});
