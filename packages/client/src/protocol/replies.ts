// Every message that a server may send.

import type { Columns } from "@elsewise/gym";
import type { ActedBy, Answer, Evidence, OutcomeValues } from "../answer.ts";
import type { ErrorCode } from "../errors.ts";
import type { RunSpec } from "../steps.ts";
import type { TrainingProgress } from "../training.ts";
import type { AdapterCall, RemotePart } from "./adapter.ts";
import type { AuditEvent, CheckResult } from "./audit.ts";
import type { LIMITS } from "./limits.ts";
import type { SimulatorEvent } from "./simulator.ts";

export interface RunInfo {
  name: string;
  /** The name that its agent asked for, if another agent had that. */
  asked_name?: string;
  /** `live` while a producer is connected and has not paused. `interrupted` when one died, or left without finishing. */
  state: "live" | "finished" | "interrupted" | "unreadable";
  /** Absent when the run is unreadable. */
  spec?: RunSpec;
  steps: number;
  /** Steps that producers could not deliver. */
  dropped: number;
  /** How many producers are connected. */
  producers: number;
  /** How many left without finishing. They may have held steps that they never reported. */
  vanished: number;
  /** The versions of the stored policies, and that of a producer which answers as the witness. */
  policies: number[];
  witness: number | null;
  /** The parts of an adapter that connected clients offer, if any do. */
  adapter?: RemotePart[];
  /** The name of the simulator that a connected client offers, or else that the server was started with. */
  simulator?: string;
  /** The newest snapshot. `null` until questions can be answered. */
  model: NonNullable<TrainingProgress["snapshot"]> | null;
  /** When steps were last stored, in milliseconds since 1970. */
  updated: number;
  /** What is wrong, if recording or training has stopped or the run cannot be read. */
  problem?: string;
}

export interface Opened {
  /** The run's name. It is not the one that was asked for if another agent has that. */
  run: string;
  /** The last of this producer's batches that is on disk, or 0. */
  seq: number;
  /** The highest policy version that the run has used. */
  policy: number | null;
}

export interface Assessment {
  outcomes: OutcomeValues;
  evidence: Evidence;
  /** As in an answer. `acted` is there when the observation is that of the step that was given. */
  policy_version: number | null;
  acted?: ActedBy;
}

/** Steps `from` to `from + count − 1` of the run. */
export interface StepsEvent {
  from: number;
  count: number;
  episodes: Uint32Array;
  times: Uint32Array;
  policies: Uint32Array;
  terminations: Uint8Array;
  truncations: Uint8Array;
  actions?: Float64Array;
  rewards?: Float64Array;
  outcomes: Record<string, Float64Array>;
  observations?: Columns;
}

/** The event of each topic. */
export interface Topics {
  runs: RunInfo[];
  training: TrainingProgress;
  steps: StepsEvent;
  answers: Answer;
  audit: AuditEvent;
  compare: AuditEvent;
  check: AuditEvent<CheckResult[]>;
  adapter: AdapterCall;
  simulator: SimulatorEvent;
}

export type ServerMessage =
  | { type: "hello"; version: number; limits: typeof LIMITS }
  | { type: "result"; id: number; result: unknown }
  | { type: "event"; id: number; lost: number; event: unknown }
  | { type: "error"; id?: number; seq?: number; code: ErrorCode; message: string }
  | { type: "ack"; seq: number }
  | { type: "stop"; message: string }
  | {
      type: "witness";
      call: number;
      version: number;
      count: number;
      observations: Columns;
      states?: Float32Array;
      timeout_ms: number;
    };
