// Turns what a user typed or pasted into a server's address.

import { ElsewiseError } from "./errors.ts";

export interface AddressOptions {
  /** The server's address, or the link that it printed. Defaults to ELSEWISE_URL, then to the local server. */
  url?: string;
  /** Defaults to the link's, then to ELSEWISE_TOKEN, then to the local server's. */
  token?: string;
  /** Leaves alone a local server that was started for another project. A recorder always does. */
  ownProject?: boolean;
}

export interface Address {
  /** With http or https, and no trailing slash. */
  url: string;
  token?: string;
}

export function parseAddress(text: string, token?: string): Address {
  const full = /^\w+:\/\//.test(text.trim()) ? text.trim().replace(/^ws/i, "http") : `http://${text.trim()}`;
  if (!/^https?:/i.test(full) || !URL.canParse(full)) {
    const shown = JSON.stringify(text.replace(/[?#].*/, ""));
    throw new ElsewiseError("bad_input", `a server's address looks like http://host:7459, but this is ${shown}`);
  }
  const { origin, pathname, hash, searchParams } = new URL(full);
  const inLink = new URLSearchParams(hash.slice(1)).get("token") ?? searchParams.get("token") ?? undefined;
  return { url: origin + pathname.replace(/\/(index\.html)?$/, ""), token: token ?? inLink };
}
