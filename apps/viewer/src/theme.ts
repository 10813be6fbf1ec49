// Light or dark: the system's choice until the user makes one.

import { cell } from "./cell.ts";

const system = matchMedia("(prefers-color-scheme: dark)");
export const theme = cell(apply());
system.addEventListener("change", () => theme.set(apply()));

export function toggleTheme(): void {
  localStorage.setItem("elsewise.theme", theme.get() === "dark" ? "light" : "dark");
  theme.set(apply());
}

function apply(): string {
  const name = localStorage.getItem("elsewise.theme") ?? (system.matches ? "dark" : "light");
  return (document.documentElement.dataset.theme = name);
}
