// What an audit looks for by default.

import type { Examiner } from "./examiner.ts";
import { lossExaminer } from "./loss/examiner.ts";
import { relianceExaminer } from "./reliance/examiner.ts";

export const EXAMINERS: readonly Examiner[] = [lossExaminer, relianceExaminer];
