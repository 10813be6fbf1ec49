// LZ4 frames. lz4-napi compresses on other threads, but decodes at half this speed, and keeps hundreds of megabytes.

import { createRequire } from "node:module";
import type decompress from "@foxglove/wasm-lz4";
import type * as Lz4 from "lz4-napi";

// Required and not imported, for the reason given in arrow.ts.
const require = createRequire(import.meta.url);

export const { compressFrame } = require("lz4-napi") as typeof Lz4;

/** Await its `isLoaded` first. It does not recover from a damaged frame, so give it only what a checksum has passed. */
export const decompressFrame = require("@foxglove/wasm-lz4") as typeof decompress;
