export { pythonArguments, pythonExecutable } from "./python.ts";
