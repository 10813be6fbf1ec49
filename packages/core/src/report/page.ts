// One HTML page that needs nothing else: no script, no font, no request.

import { element, escape } from "@elsewise/gym/picture";

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

/** `style` and `body` are markup that the caller made. The title is also the page's heading. */
export function pageOf(title: string, style: string, body: string[]): string {
  const head = [
    '<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">',
    `<meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
    text("title", title),
    element("style", {}, style),
  ];
  const page = element("head", {}, head.join("")) + element("body", {}, [text("h1", title), ...body].join("\n"));
  return `<!doctype html>\n${element("html", { lang: "en" }, page)}\n`;
}

export function text(tag: string, content: string, className?: string): string {
  return element(tag, { class: className }, escape(content));
}
