// Text on one line, for where a name with a tab or a line break in it would spoil the layout.

export function plain(text: string): string {
  return text.replace(/\p{Cc}/gu, " ");
}
