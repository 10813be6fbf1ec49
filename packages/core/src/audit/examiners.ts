// What an audit looks for by default.

import type { Examiner } from "./examiner.ts";

export const EXAMINERS: readonly Examiner[] = [];
