// What the evaluation compares: every method, checked and as published, and the ablations.

import { type MethodName, METHODS } from "@elsewise/client";

export interface Variant {
  method: MethodName;
  raw: boolean;
  /** What the model was trained on: reconstruction and outcomes together, or reconstruction alone. */
  latent: "joint" | "reconstruction";
  without: "adjustment" | "latent space" | "agent" | null;
}

const ADJUSTED = ["interpolation", "gradient", "gravitational"] as const;

export const VARIANTS: Variant[] = [
  ...METHODS.map((method): Variant => ({ method, raw: false, latent: "joint", without: null })),
  { method: "auto", raw: false, latent: "joint", without: "latent space" },
  { method: "auto", raw: false, latent: "joint", without: "agent" },
  { method: "nun", raw: true, latent: "joint", without: null },
  ...(["joint", "reconstruction"] as const).flatMap((latent) =>
    ADJUSTED.flatMap((method) =>
      ([null, "adjustment"] as const).map((without): Variant => ({ method, raw: true, latent, without })),
    ),
  ),
];

export function weightsOf({ without }: Variant): Record<string, number> | undefined {
  return without === "adjustment" ? { plausibility: 0 } : without === "latent space" ? { latent: 0 } : undefined;
}
