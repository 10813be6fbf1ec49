// An evaluation as one HTML page.

import { categoryColour, element, escape } from "@elsewise/gym/picture";
import { pageOf, text } from "../report/page.ts";
import { type Chart, chartSvg } from "./charts.ts";
import type { Evaluation } from "./evaluate.ts";
import { type Section, sectionsOf, summaryOf } from "./sections.ts";

const STYLE = `
:root { color-scheme: light dark; --faint: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1180px; margin: 2rem auto; padding: 0 1.5rem; }
h1 { font-size: 1.6rem; margin-bottom: 0; }
h2 { font-size: 1.15rem; margin: 2.5rem 0 0; }
p { max-width: 62rem; margin: 0.3rem 0 0.9rem; opacity: 0.75; }
.wide { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.8rem; border-bottom: 1px solid var(--faint); text-align: left; }
th:first-child, td:first-child { padding-left: 0; }
.figure { text-align: right; }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(340px, 1fr)); gap: 1.5rem; margin-top: 1.5rem; }
figure { margin: 0; }
figcaption { font-weight: 600; margin-bottom: 0.4rem; }
svg { width: 100%; font-size: 13px; fill: currentColor; }
.grid { stroke: var(--faint); }
ul { display: flex; flex-wrap: wrap; gap: 0 0.9rem; margin: 0; padding: 0; list-style: none; font-size: 0.8rem; }
`;

export function reportOf(evaluation: Evaluation, name: string): string {
  const body = [text("p", summaryOf(evaluation)), ...sectionsOf(evaluation).map(sectionHtml)];
  return pageOf(`Evaluation of ${name}`, STYLE, body);
}

function sectionHtml({ title, note, rows, charts }: Section): string {
  const lines = rows.map((row, i) => {
    const cell = (value: string, column: number): string =>
      element(
        i === 0 ? "th" : "td",
        { class: /^[\d–]/.test(rows[1]?.[column]) && column > 0 ? "figure" : undefined },
        escape(value),
      );
    return element("tr", {}, row.map(cell).join(""));
  });
  const table = rows.length > 0 ? element("div", { class: "wide" }, element("table", {}, lines.join(""))) : "";
  const figures = charts.length > 0 ? element("div", { class: "charts" }, charts.map(figureHtml).join("")) : "";
  return element("section", {}, text("h2", title) + text("p", note) + table + figures);
}

function figureHtml(chart: Chart): string {
  const keys = chart.series.map(({ label }, s) =>
    element("li", {}, `${element("span", { style: `color: ${categoryColour(s)}` }, "■")} ${escape(label)}`),
  );
  const legend = keys.length > 1 ? element("ul", {}, keys.join("")) : "";
  return element("figure", {}, text("figcaption", chart.title) + chartSvg(chart) + legend);
}
