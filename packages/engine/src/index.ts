export * from "./adam.ts";
export { type Arrays, compile, type CompileOptions, next, type Program, toOnnx } from "./compile.ts";
export * from "./layers.ts";
export * from "./parameters.ts";
export * from "./runtime.ts";
export * from "./tf.ts";
export type { InputSpec, InputSpecs, TensorFunction } from "./trace.ts";
