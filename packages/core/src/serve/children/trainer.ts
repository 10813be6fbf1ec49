// The child that trains models.

import { join } from "node:path";
import { sayDevice } from "@elsewise/engine/devices";
import { followRun, trainRun, type TrainingOptions } from "../../model/index.ts";
import { MODEL_FOLDER } from "../../model/snapshot.ts";
import { removeUnfinished } from "../../run/files.ts";
import { modelShare } from "../memory.ts";
import type { Subject } from "../run.ts";
import type { CallContext } from "./channel.ts";
import { serveParent, setup } from "./parent.ts";
import { noteOffer, offerFor } from "./witnesses.ts";

const REPORT_MS = 100;
const ABANDONED_MS = 60_000;

function optionsOf({ signal, emit }: CallContext): TrainingOptions {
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
const tidy = ({ folder }: Subject): Promise<void> => removeUnfinished(join(folder, MODEL_FOLDER), ABANDONED_MS);

serveParent({
  fit: (subject: Subject, context) => tidy(subject).then(() => trainRun(subject.folder, optionsOf(context))),
  async follow(subject: Subject, context) {
    noteOffer(subject);
    await tidy(subject);
    context.emit("started");
    return followRun(subject.folder, { ...optionsOf(context), witness: offerFor(subject) });
  },
  offer: noteOffer,
});
