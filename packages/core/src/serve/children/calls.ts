// Every call between the server and its children: one interface for each child, and one for the server.

import type {
  ClientMessage,
  AdapterCall,
  AuditJob,
  Condition,
  Stepped,
  Query,
  RemotePart,
  RescueQuery,
  TrainingProgress,
} from "@elsewise/client";
import type { Columns } from "@elsewise/gym";
import type { SimulatorOffer } from "../remote-simulator.ts";
import type { Call } from "./channel.ts";

/** What a child needs to know of a run. */
export interface RunRef {
  name: string;
  folder: string;
  /** Differs for a run that was deleted and made again under the same name. */
  key: string;
  live: boolean;
  steps: number;
  /** The newest version that the run keeps. */
  policy?: number;
  /** Changes with each snapshot and stored policy. */
  revision: string;
  /** The policy version that a producer offers to answer for. */
  witness: number | null;
  /** The size of its state, if it is recurrent. */
  memory?: number;
  /** The same for each run of its team. */
  team?: Pick<RunRef, "name" | "witness" | "memory">[];
  /** The parts of an adapter that clients offer. */
  offeredParts: RemotePart[];
  envId?: string;
  /** The simulator that a client offers. */
  simulator?: SimulatorOffer;
}

/** One worker of a simulator that a client offers. */
export interface WorkerRef {
  run: string;
  offer: string;
  worker: string;
}

/** Steps `from` up to but not including `to`. */
export interface StepRange {
  run: RunRef;
  from: number;
  to: number;
}

export interface WitnessCall {
  version: number;
  count: number;
  observations: Columns;
  /** Rows × the size of its memory, for a recurrent policy. It then answers with the next. */
  states?: Float32Array;
}

export type Testimony = Pick<Stepped, "outputs"> & Partial<Stepped>;

/** A reply that the child has encoded, so that the server only passes it on. */
export type Encoded = Uint8Array;

export interface TrainerCalls {
  /** Fits a finished run once. */
  fit: Call<RunRef, void, TrainingProgress>;
  /** Follows a growing run until the call is cancelled. */
  follow: Call<RunRef, void, TrainingProgress | "started">;
  /** Says that the run's witness has changed. */
  offer: Call<RunRef, void>;
}

export interface SearchCalls {
  /** Loads the search ahead of the first query. */
  start: Call<null, void>;
  /** The event says that the model has not seen all of the run. */
  explain: Call<{ run: RunRef; query: Query }, Encoded, "behind">;
  rescue: Call<{ run: RunRef; query: RescueQuery }, Encoded>;
  /** The views that need the simulator. */
  view: ViewCalls["view"];
  assess: Call<{ run: RunRef; observation: unknown; policy?: number; step?: number }, Encoded>;
  /** Refuses an ONNX agent that does not fit the run, and otherwise gives the file to store. */
  check: Call<{ run: RunRef; request: ClientMessage<"check"> }, Encoded>;
  /** False for a step that no question can be asked about, such as one that holds NaN. */
  isExplainable: Call<{ run: RunRef; step: number }, boolean>;
}

export interface ViewCalls {
  /** `name` and `params` are a client's, and the child checks them. */
  view: Call<{ run: RunRef; name: string; params: unknown }, Encoded>;
}

export interface AuditCalls extends ViewCalls {
  /** The events and the result are each an `AuditEvent`. */
  examine: Call<{ run: RunRef; job: AuditJob }, Encoded, Encoded>;
}

export interface FeedCalls {
  /** The first of the stored batches in the range, as an event, and the step after it. */
  read: Call<StepRange & { observations: boolean }, { next: number; event?: Encoded }>;
  /** The newest step in the range that meets the condition. */
  match: Call<StepRange & { when: Condition }, number | undefined>;
}

/** What a child may ask of the server. */
export interface ServerCalls {
  /** Cancelled at the deadline. */
  witness: Call<WitnessCall & { run: string }, Testimony>;
  /** Lasts as long as the worker, whose output is its events. Returns why it is gone. Cancelling kills it. */
  runWorker: Call<WorkerRef, string, Uint8Array>;
  /** Without bytes, it closes the worker's input. */
  writeToWorker: Call<WorkerRef & { bytes?: Uint8Array }, void>;
  /** Asks the adapter that a client offered last. The results are not yet checked. */
  adapt: Call<Omit<AdapterCall, "call"> & { run: string }, unknown[]>;
}
