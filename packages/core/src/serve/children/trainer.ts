// The child that trains models.

import { sayDevice } from "@elsewise/engine/devices";
import { followRun, trainRun, type TrainingOptions } from "../../model/index.ts";
import type { Subject } from "../run.ts";
import type { CallContext } from "./channel.ts";
import { serveParent, setup } from "./parent.ts";
import { noteOffer, offerFor } from "./witnesses.ts";

/** What the processes need before they hold any data. */
const FIXED_BYTES = 5e8;
const REPORT_MS = 100;

function optionsOf({ signal, emit }: CallContext): TrainingOptions {
  let reported = -Infinity;
  return {
    signal,
    device: setup.device,
    onDevice: sayDevice,
    memoryBudget: setup.memory - FIXED_BYTES,
    onProgress(progress) {
      if (!progress.snapshot && performance.now() - reported < REPORT_MS) return;
      reported = performance.now();
      emit(progress);
    },
  };
}

serveParent({
  fit: (subject: Subject, context) => trainRun(subject.folder, optionsOf(context)),
  follow(subject: Subject, context) {
    noteOffer(subject);
    context.emit("started");
    return followRun(subject.folder, { ...optionsOf(context), witness: offerFor(subject) });
  },
  offer: noteOffer,
});
