// What a comparison looks for by default.

import type { Comparer } from "./examiner.ts";

export const COMPARERS: readonly Comparer[] = [];
