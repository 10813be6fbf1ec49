// What a benchmark reports.

export interface Figure {
  /** The work, and the interface that it went through. */
  name: string;
  value: number;
  unit: string;
  /** The same work done by a peer in the same run. */
  peer?: { name: string; value: number };
  /** Set for rates. Otherwise a lower value is better. */
  higherIsBetter?: boolean;
}
