// Plain HTTP: the viewer's files, which are only code and need no token, and the responses of a study's participants.

import { readFile, realpath } from "node:fs/promises";
import type { IncomingMessage, ServerResponse } from "node:http";
import { extname, join, sep } from "node:path";
import { text } from "node:stream/consumers";
import { ElsewiseError } from "@elsewise/client";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript; charset=utf-8",
  ".css": "text/css; charset=utf-8",
  ".json": "application/json",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".woff2": "font/woff2",
};

const HEADERS = {
  "content-security-policy":
    "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  "x-content-type-options": "nosniff",
  "referrer-policy": "no-referrer",
  "cross-origin-resource-policy": "same-origin",
  "cache-control": "no-cache",
};

const STUDY_BYTES = 16_384;

export function respond(response: ServerResponse, status: number, body: string | Buffer, type = "text/plain"): void {
  response.writeHead(status, { ...HEADERS, "content-type": type, "content-length": Buffer.byteLength(body) }).end(body);
}

export async function serveFile(viewer: string | undefined, url: URL, response: ServerResponse): Promise<void> {
  if (!viewer) return respond(response, 404, "This server has no viewer\n");
  try {
    const root = await realpath(viewer);
    const path = await realpath(join(root, decodeURIComponent(url.pathname.replace(/\/$/, "/index.html"))));
    if (!path.startsWith(root + sep)) throw new Error("outside the folder");
    respond(response, 200, await readFile(path), TYPES[extname(path)] ?? "application/octet-stream");
  } catch {
    respond(response, 404, "Not found\n");
  }
}

export async function serveStudy(runs: string, request: IncomingMessage, response: ServerResponse): Promise<void> {
  const reply = (status: number, body: unknown): void =>
    respond(response, status, JSON.stringify(body ?? null), TYPES[".json"]);
  try {
    const length = Number(request.headers["content-length"]);
    if (!(length <= STUDY_BYTES)) {
      response.setHeader("connection", "close");
      throw new ElsewiseError("limit", `a response needs a stated length of at most ${STUDY_BYTES}, not ${length}`);
    }
    const body = JSON.parse(await text(request));
    const { participate } = await import("../../study/participate.ts");
    reply(200, await participate(runs, body));
  } catch (error) {
    if (error instanceof SyntaxError) reply(400, { error: { code: "bad_input", message: "the body is not JSON" } });
    else if (!(error instanceof ElsewiseError)) throw error;
    else reply(STATUSES[error.code] ?? 400, { error: { code: error.code, message: error.message } });
  }
}

const STATUSES: Record<string, number> = { unauthorised: 403, not_found: 404, limit: 413 };
