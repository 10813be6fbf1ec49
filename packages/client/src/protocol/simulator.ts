// How a server drives the workers of a simulator that runs in a client's process.

/** The event of the topic `simulator`. The client starts the worker, feeds or closes its input, or kills it. */
export interface SimulatorEvent {
  worker: string;
  do: "start" | "write" | "end" | "kill";
  bytes?: Uint8Array;
}
