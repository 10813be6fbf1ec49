// What a comparison looks for by default.

import { differenceComparer } from "./difference/comparer.ts";
import type { Comparer } from "./examiner.ts";
import { driversComparer } from "./reliance/comparer.ts";

export const COMPARERS: readonly Comparer[] = [differenceComparer, driversComparer];
