// Who may talk to the server. Host and Origin keep other sites' pages out; the token keeps other users out.

import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { isIP } from "node:net";
import { hostname } from "node:os";

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[?::1\]?)$/.test(host);
}

/** Why a request is foreign, if it is. Any port passes, because SSH may forward a different one. */
export function foreignness({ headers }: IncomingMessage, bound: string, allowed: string[]): string | undefined {
  const names = allowed.map((name) => name.toLowerCase());
  const target = URL.parse(`http://${headers.host}`);
  const name = target?.hostname ?? "";
  // A name can be pointed at this machine by whoever owns it. An address cannot.
  const isOwn = isIP(name.replace(/^\[|\]$/g, "")) > 0 || [bound, hostname()].some((own) => own.toLowerCase() === name);
  if (!headers.host || !(isLoopback(name) || names.includes(name) || (isOwn && !isLoopback(bound)))) {
    return "Foreign Host: name it with --allow-host";
  }
  if (headers.origin === undefined) return undefined;
  const origin = URL.parse(headers.origin);
  return origin && (origin.host === target?.host || names.includes(origin.hostname)) ? undefined : "Foreign Origin";
}

export function tokenOf(request: IncomingMessage, url: URL): string {
  return /^Bearer (.+)$/i.exec(request.headers.authorization ?? "")?.[1] ?? url.searchParams.get("token") ?? "";
}

export function isAmong(token: string, accepted: string[]): boolean {
  const digest = (text: string): Buffer => createHash("sha256").update(text).digest();
  return accepted.some((other) => timingSafeEqual(digest(token), digest(other)));
}
