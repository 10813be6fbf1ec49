// What the views need of the search.

import type { Answer, OutcomeInfo, Query } from "@elsewise/client";
import type { Frame } from "@elsewise/gym";

export interface Explainer {
  readonly outcomes: OutcomeInfo[];
  readonly library: {
    count: number;
    steps: ArrayLike<number>;
    outcomes: ArrayLike<number>[];
    frame(row: number): Frame;
  };
  explain(query: Query, options?: { signal?: AbortSignal }): Promise<Answer>;
  embed(frames: Frame[]): Promise<Float32Array[]>;
  trace(query: Query, options?: { signal?: AbortSignal }): Promise<{ answer: Answer; path: Float32Array[] }>;
}
