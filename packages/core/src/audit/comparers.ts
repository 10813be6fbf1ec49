// What a comparison looks for by default.

import type { Comparer } from "./examiner.ts";
import { driversComparer } from "./reliance/comparer.ts";

export const COMPARERS: readonly Comparer[] = [driversComparer];
