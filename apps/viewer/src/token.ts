// The server's token. One that has worked is kept for other tabs, and gives way only to another that works.

import { cell } from "./cell.ts";
import { TOKEN_KEY } from "./token-key.ts";

const kept = (): string => localStorage.getItem(TOKEN_KEY) ?? "";

/** The one that is in use, or being tried. */
export const token = cell(kept());
/** Whether the last one that was offered was refused, so that the kept one took its place. */
export const fellBack = cell(false);

// A study's page removes it, which locks every tab, also one that the Back button brings back.
addEventListener("storage", ({ key }) => key === TOKEN_KEY && token.set(kept()));
addEventListener("pageshow", ({ persisted }) => persisted && token.set(kept()));

export function offerToken(offered: string): void {
  if (!offered) return;
  if (!kept()) localStorage.setItem(TOKEN_KEY, offered);
  fellBack.set(false);
  token.set(offered);
}

export function noteAccepted(accepted: string): void {
  if (kept()) localStorage.setItem(TOKEN_KEY, accepted);
}

export function noteRefused(refused: string): void {
  if (!kept() || kept() === refused) return;
  fellBack.set(true);
  token.set(kept());
}
