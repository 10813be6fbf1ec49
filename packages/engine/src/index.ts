export * from "./adam.ts";
export { type Arrays, compile, type CompileOptions, type Program, toOnnx } from "./compile.ts";
export * from "./layers.ts";
export * from "./learner.ts";
export * from "./parameters.ts";
export { next } from "./repeat.ts";
export * from "./runtime.ts";
export * from "./tf.ts";
export type { InputSpec, InputSpecs, TensorFunction } from "./trace.ts";
