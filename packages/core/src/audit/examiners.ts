// What an audit looks for by default.

import { confidenceExaminer } from "./critic/confidence.ts";
import { criticExaminer } from "./critic/examiner.ts";
import type { Examiner } from "./examiner.ts";
import { failureExaminer } from "./failure/examiner.ts";
import { lossExaminer } from "./loss/examiner.ts";
import { relianceExaminer } from "./reliance/examiner.ts";

export const EXAMINERS: readonly Examiner[] = [
  lossExaminer,
  failureExaminer,
  relianceExaminer,
  criticExaminer,
  confidenceExaminer,
];
