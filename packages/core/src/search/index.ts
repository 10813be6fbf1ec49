export { type Label } from "../library/labels.ts";
export type { Library } from "../library/library.ts";
export { odiff } from "../library/odiff.ts";
export { onnxWitness, type Witness } from "../library/witness.ts";
export * from "./explainer.ts";
export { defaultChange } from "./target.ts";
export type { Term, TermContext } from "./terms.ts";
export { listPolicies } from "../run/policies.ts";
export { readManifest } from "../run/manifest.ts";
