// The child that trains models.

import { join } from "node:path";
import type { TrainingProgress } from "@elsewise/client";
import { sayDevice } from "@elsewise/engine/devices";
import { followRun, trainRun, type TrainingOptions } from "../../model/index.ts";
import { MODEL_FOLDER } from "../../model/snapshot.ts";
import { removeUnfinished } from "../../run/files.ts";
import { modelShare } from "../memory.ts";
import type { RunRef, TrainerCalls } from "./calls.ts";
import type { CallContext } from "./channel.ts";
import { serveParent, setup } from "./parent.ts";
import { noteOffer, offerFor } from "./witnesses.ts";

const REPORT_MS = 100;
const ABANDONED_MS = 60_000;

function optionsOf({ signal, emit }: CallContext<TrainingProgress>): TrainingOptions {
  let reported = -Infinity;
  return {
    signal,
    device: setup.device,
    onDevice: sayDevice,
    memoryBudget: modelShare(setup.memory),
    onProgress(progress) {
      if (!progress.snapshot && performance.now() - reported < REPORT_MS) return;
      reported = performance.now();
      emit(progress);
    },
  };
}

/** A trainer that is killed while it publishes leaves a file as large as a snapshot. */
const tidy = ({ folder }: RunRef): Promise<void> => removeUnfinished(join(folder, MODEL_FOLDER), ABANDONED_MS);

serveParent<TrainerCalls>({
  async fit(run, context) {
    await tidy(run);
    await trainRun(run.folder, optionsOf(context));
  },
  async follow(run, context) {
    noteOffer(run);
    await tidy(run);
    context.emit("started");
    await followRun(run.folder, { ...optionsOf(context), witness: offerFor(run) });
  },
  offer: noteOffer,
});
