export { checkWitness, onnxWitness, witnessForRun } from "./onnx/witness.ts";
export type { AgentOptions, OnnxWitness } from "./onnx/witness.ts";
export { readPolicyFile } from "./onnx/file.ts";
export { readOnnx, withWeights } from "./onnx/weights.ts";
export type { Witness } from "./witness.ts";
export { graphOf } from "./onnx/graph.ts";
