// Tables as people and programs really write them.

import { join } from "node:path";
import { box, discrete } from "@elsewise/gym";
import { expect, test } from "vitest";
import { importRun } from "../../src/run/import/index.ts";
import { joinSteps, RunReader } from "../../src/run/index.ts";
import { file, floats, imported, npy, npz } from "./recordings.ts";
import { all, scratch } from "./steps.ts";

const csv = (contents, options = {}) => imported("a.csv", contents, options);
const namesOf = ({ layout }) => layout.leaves[0].features.map(({ name }) => name);
const labelsOf = ({ action_space }) => Object.values(action_space.features[0].labels);

test.each(["q_left,q_right", "Q(left),Q(right)", "leftQ,rightQ", "q_value_left,q_value_right", "q.left,q.right"])(
  "%s are scores, and name the actions",
  async (header) => {
    const { reader, spec, steps } = await csv(`x,action,${header}\n0.5,1,3,4\n`);
    expect([namesOf(reader), labelsOf(spec), [...steps.outputs.q!]]).toEqual([["x"], ["left", "right"], [3, 4]]);
  },
);

test("scores keep one order, and columns that cannot be scores stay features, with a warning", async () => {
  const { steps, warnings } = await csv("x,action,q_up,q_down,prob_down,prob_up\n0.5,down,3,4,0.75,0.25\n");
  expect([...steps.actions!, ...steps.outputs.q!, ...steps.outputs.probs!]).toEqual([1, 3, 4, 0.25, 0.75]);
  expect(warnings).toEqual([]);
  const joints = await csv("q_hip,q_knee,action\n0.1,0.2,0.5\n");
  expect([namesOf(joints.reader), joints.warnings]).toEqual([["q_hip", "q_knee"], [expect.stringContaining("q_hip")]]);
});

test("next observations, flags and counters are no features", async () => {
  const { reader, steps, warnings } = await csv(
    "x,y,next_x,y_next,is_done,global_step,next_action,value\n1,2,3,4,False,7,0,1\n3,4,5,6,True,8,1,1\n",
  );
  expect([namesOf(reader), [...steps.terminations], [...steps.finals!.observations[0]]]).toEqual([
    ["x", "y"],
    [0, 1],
    [5, 6],
  ]);
  expect(warnings).toEqual([expect.stringContaining("not used: global_step, next_action")]);
  const flappy = await csv("y,next_pipe_y,shaped_reward,value\n1,2,3,4\n");
  expect(flappy.warnings).toEqual([expect.stringContaining("read as features: next_pipe_y, shaped_reward")]);
});

test("environments that take turns, and episodes named by text, are kept apart", async () => {
  const turns = await csv("x,env_id,done\n1,0,0\n2,1,1\n3,0,1\n4,1,0\n");
  const named = await csv("x,episode\n1,9f3a\n2,77b1\n3,9f3a\n");
  expect([[...turns.steps.episodes], [...named.steps.episodes]]).toEqual([
    [0, 1, 0, 2],
    [0, 1, 0],
  ]);
});

test.each([
  "(12, 0.5, 0)",
  "(12, 0.5, False)",
  "(np.int64(12), np.float32(0.5), np.False_)",
  "array([12. ,  0.5,  0. ], dtype=float32)",
  "tensor([12.0000,  0.5000,  0.0000], device='cuda:0', grad_fn=<AddBackward0>)",
])("the cell %s is three numbers", async (cell) => {
  const { spec, steps } = await csv(`obs,value\n"${cell}",np.float32(0.25)\n`);
  expect([spec.observation_space, ...steps.observations[0], ...steps.outputs.value!]).toEqual([
    box([3], { dtype: "float64" }),
    ...[12, 0.5, 0, 0.25],
  ]);
});

test("a dict in a cell is a Dict", async () => {
  const { reader } = await csv(`obs,value\n"{'map': array([[1, 2], [3, 4]]), 'fuel': np.float64(0.5)}",1\n`);
  expect(reader.layout.leaves.map(({ name, shape }) => `${name} ${shape}`)).toEqual(["map 2,2", "fuel "]);
});

test.each([
  ["12 1 0", 'must be a number, but is "12 1 0"'],
  ["5%", 'must be a number, but is "5%"'],
  ["(12)", 'must be a number, but is "(12)"'],
  ["Point(1 2)", "must be a number"],
  ["[1 2 ... 9]", "was cut short"],
])("the cell %s is no category", async (cell, message) => {
  await expect(csv(`x,value\n${cell},1\n`)).rejects.toThrow(`x in line 2 ${message}`);
});

test("any text is a category on request", async () => {
  const { reader } = await csv("gear,value\n1st,1\n2nd,1\n", { categorical: ["gear"] });
  expect(reader.layout.leaves[0].features[0].labels).toEqual({ 0: "1st", 1: "2nd" });
});

test.each([",", " "])("np.savetxt's header and footer, with %j between columns", async (delimiter) => {
  const text = "# Seed 3\n# action|x|value\n1.000e+00|5.000e-01|2.000e+00\n# The end\n".replaceAll("|", delimiter);
  const { reader, steps } = await imported("a.txt", text);
  expect([namesOf(reader), ...steps.actions!, ...steps.outputs.value!]).toEqual([["x"], 1, 2]);
});

test("actions may be words, in the order of their names", async () => {
  const table = "x,action\n1,Right\n2,left\n3,none\n";
  const [sorted, named] = [await csv(table), await csv(table, { actionNames: ["none", "left", "up", "right"] })];
  expect([labelsOf(sorted.spec), [...sorted.steps.actions!]]).toEqual([
    ["left", "none", "Right"],
    [2, 0, 1],
  ]);
  expect([named.spec.action_space.n, ...named.steps.actions!]).toEqual([4, 3, 1, 0]);
  await expect(csv(table, { actionNames: ["left", "right"] })).rejects.toThrow('line 4 is "none", which is none of');
  await expect(csv("x,action,q_0,q_1\n1,up,1,2\n")).rejects.toThrow("give their order in q with --action-names");
  const actions = npy("|S2", [2], Buffer.from("upgo"));
  const saved = await imported("a.npz", npz({ observations: floats([1, 2]), actions }));
  expect([labelsOf(saved.spec), ...saved.steps.actions!]).toEqual([["go", "up"], 1, 0]);
});

test("actions may be one-hot", async () => {
  const hot = 'x,action,q\n1,"[0 0 1]","[1 2 3]"\n2,"[1 0 0]","[1 2 3]"\n';
  const [listed, dummies] = [await csv(hot), await csv("x,action_left,action_right\n1,False,True\n")];
  expect([listed.spec.action_space, ...listed.steps.actions!]).toEqual([discrete(3), 2, 0]);
  expect([labelsOf(dummies.spec), ...dummies.steps.actions!]).toEqual([["left", "right"], 1]);
  const buttons = await csv('x,action\n1,"[1 1]"\n2,"[1 0]"\n');
  expect(buttons.spec.action_space.type).toBe("MultiDiscrete");
});

test("files make one run though they differ in their words, actions, kinds of number and order of columns", async () => {
  const tables = ["x,ground,action,fate\n1,sand,0,won\n2,ice,1,won\n", "fate,ground,x,action\nlost,Mud,0.5,2\n"];
  const together = async (texts) => {
    const out = join(scratch(), "run");
    const paths = texts.map((text) => file("a.csv", text));
    await importRun(paths, out, { outcomes: ["fate"] });
    const reader = await RunReader.open(out);
    return { reader, steps: joinSteps(await all(reader.read())) };
  };
  const { reader, steps } = await together(tables);
  expect(reader.layout.leaves[0].features[1].labels).toEqual({ 0: "ice", 1: "Mud", 2: "sand" });
  expect([...steps.observations[0]]).toEqual([1, 2, 2, 0, 0.5, 1]);
  expect([reader.spec.action_space, [...steps.custom.fate]]).toEqual([discrete(3), [1, 1, 0]]);
  const worded = await together(
    tables.map((text) => text.replace(",0,", ",up,").replace(",1,", ",go,").replace(",2\n", ",sit\n")),
  );
  expect([labelsOf(worded.reader.spec), ...worded.steps.actions!]).toEqual([["go", "sit", "up"], 2, 0, 1]);
  await expect(together([tables[0], tables[1].replace("Mud", "3")])).rejects.toThrow("another observation_space");
});
