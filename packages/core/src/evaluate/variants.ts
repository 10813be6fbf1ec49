// What the evaluation compares: every method, checked and as published, and the ablations.

import { type MethodName, METHODS } from "@elsewise/client";

export interface Variant {
  method: MethodName;
  raw: boolean;
  /** What the model was trained on: reconstruction and outcomes together, or reconstruction alone. */
  latent: "joint" | "reconstruction";
  without: keyof typeof SWITCHED_OFF | "agent" | null;
}

/** The weights that leave one thing out. The latent space both proposes and screens. */
const SWITCHED_OFF = {
  adjustment: { plausibility: 0 },
  "latent proposals": { latent_proposals: 0 },
  screening: { screening: 0 },
  "latent space": { latent: 0 },
};

const ADJUSTED = ["interpolation", "gradient", "gravitational"] as const;

export const VARIANTS: Variant[] = [
  ...METHODS.map((method): Variant => ({ method, raw: false, latent: "joint", without: null })),
  ...(["latent proposals", "screening", "latent space", "agent"] as const).map((without): Variant => ({
    method: "auto",
    raw: false,
    latent: "joint",
    without,
  })),
  { method: "nun", raw: true, latent: "joint", without: null },
  ...(["joint", "reconstruction"] as const).flatMap((latent) =>
    ADJUSTED.flatMap((method) =>
      ([null, "adjustment"] as const).map((without): Variant => ({ method, raw: true, latent, without })),
    ),
  ),
];

export function weightsOf({ without }: Variant): Record<string, number> | undefined {
  return without === null || without === "agent" ? undefined : SWITCHED_OFF[without];
}
