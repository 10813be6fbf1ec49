// Messages recorded from the real game, against what PySC2 made of them.

import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { cameraOver, drawUnits } from "../src/draw.ts";
import { decodeImage, Observed, Response } from "../src/index.ts";
import { MINIMAP_LAYERS, SCREEN_LAYERS } from "../src/layers.ts";
import { Action, Observation } from "../src/protocol/world.ts";
import { Rollout } from "../src/rollout.ts";
import { viewOf } from "../src/view.ts";

const folder = process.env.SC2_FIXTURES || resolve(import.meta.dirname, "../../../../shared/sc2");
const present = Boolean(process.env.SC2_FIXTURES) || existsSync(folder);
if (!present) console.warn(`Skipping the recorded StarCraft II messages: ${folder} is missing. Set SC2_FIXTURES.`);

const TYPES = {
  Response,
  ResponseObservation: Observed,
  ResponseGameInfo: Response.fields.game_info[1],
  ResponseData: Response.fields.data[1],
  Observation,
  Action,
};
const expected = present ? JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")) : {};
const read = (file: string) => TYPES[expected[file].type].decode(readFileSync(join(folder, file)));
const hash = (pixels: ArrayLike<number>) => createHash("sha256").update(Int32Array.from(pixels)).digest("hex");

describe.skipIf(!present)("recorded messages", () => {
  test("are listed", () => expect(Object.keys(expected).length).toBeGreaterThan(0));

  test.each(Object.keys(expected))("%s decodes as in PySC2", (file) => {
    const message = read(file);
    const { images, ...facts } = expected[file];
    for (const [path, { width, height, bitsPerPixel, sha256Int32LE }] of Object.entries(images)) {
      const image = path.split(".").reduce((inner, key) => inner[key], message);
      const { size = {}, bits_per_pixel = 0 } = image;
      expect([path, size.x ?? 0, size.y ?? 0, bits_per_pixel]).toEqual([path, width, height, bitsPerPixel]);
      expect([path, hash(decodeImage(image))]).toEqual([path, sha256Int32LE]);
    }
    const state = message.observation?.observation ?? message.observation ?? message;
    const units = state.raw_data?.units ?? [];
    const found = {
      gameLoop: state.game_loop,
      units: units.length,
      maxTag: String(Math.max(...units.map((unit) => unit.tag ?? 0))),
      mapName: (message.game_info ?? message).map_name,
      unitTypes: (message.data ?? message).units?.length,
    };
    for (const [key, value] of Object.entries(found)) if (facts[key]) expect([key, value]).toEqual([key, facts[key]]);
  });

  test.each(Object.keys(expected).filter((file) => expected[file].hasFeatureLayers))(
    "each layer of %s becomes an observation",
    (file) => {
      const data = read(file).observation?.feature_layer_data;
      for (const [part, option, known] of [
        ["renders", "layers", SCREEN_LAYERS],
        ["minimap_renders", "minimapLayers", MINIMAP_LAYERS],
      ] as const) {
        for (const name of Object.keys(known)) {
          const image = expected[file].images[`observation.feature_layer_data.${part}.${name}`];
          if (!image?.width) continue;
          const size: [number, number] = [image.width, image.height];
          const view = viewOf({ layers: [], [option]: [name], size, minimapSize: size });
          expect([name, hash(view.read(data) as Int32Array)]).toEqual([name, image.sha256Int32LE]);
        }
      }
    },
  );

  const SPATIAL = "pysc2-obs_data1.ResponseObservation.pb";
  test.skipIf(!expected[SPATIAL])("raw units are drawn where the game draws them", () => {
    const { raw_data, feature_layer_data } = read(SPATIAL).observation;
    const own = raw_data.units.filter((unit) => unit.alliance === 1).map((unit) => ({ ...unit, radius: 0 }));
    const drawn = drawUnits(own, cameraOver(0, 0, 184, 184, [128, 128]), ["player_relative"]).player_relative!;
    const real = decodeImage(feature_layer_data.minimap_renders.player_relative);
    const under = [...decodeImage(drawn)].flatMap((side, pixel) => (side ? [real[pixel]] : []));
    expect(under.length).toBeGreaterThan(8);
    expect(new Set(under)).toEqual(new Set([1]));
  });

  const TINY = "ares-PylonAIE_v4";
  test.skipIf(!expected[`${TINY}.data.Response.pb`])("a bot with one-pixel layers gets named raw units", () => {
    const rollout = new Rollout({});
    rollout.info = read(`${TINY}.game_info.Response.pb`).game_info;
    rollout.unitTypes = read(`${TINY}.data.Response.pb`).data.units;
    const observed = read(`${TINY}.ResponseObservation.pb`);
    for (const game_loop of [42, 50]) rollout.add({ observation: { ...observed.observation, game_loop } });
    const { envId, space, final } = rollout.finish("truncated")!;
    expect([envId, space.shape]).toEqual(["StarCraftII/Pylon AIE", [3, 64, 64]]);
    const names = [...final.subarray(4096, 8192)].map((id) => space.features[1].labels[id]);
    expect(names).toContain("MineralField");
    expect(names).not.toContain(undefined);
  });
});
