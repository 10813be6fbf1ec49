// An audit or a comparison as one page to send to a colleague.

import type { Finding, Measure, TitledReport } from "@elsewise/client";
import { BASIS_TITLES, costWords, KIND_TITLES, measureWords, splitEvidence } from "@elsewise/client/finding-words";
import { element } from "@elsewise/gym/picture";
import { openRun } from "../kinds/recognise.ts";
import { pageOf, text } from "./page.ts";
import { type Illustration, illustrationsOf, type PictureOptions } from "./pictures.ts";

const STYLE = `
:root { color-scheme: light dark; --faint: #8883; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 1040px; margin: 2rem auto; padding: 0 1.25rem; overflow-wrap: anywhere; }
h1 { font-size: 1.6rem; margin-bottom: 0; }
h2 { font-size: 1rem; margin: 0; }
p, ul { margin: 0.5rem 0; }
.muted, caption { opacity: 0.7; font-size: 0.87rem; font-weight: 400; }
article { display: flex; flex-wrap: wrap; gap: 0.75rem 1.5rem; margin: 1rem 0; padding: 1rem 1.25rem; border: 1px solid var(--faint); border-radius: 8px; break-inside: avoid; }
article > div { flex: 1 1 26rem; min-width: 0; }
.sentence { font-size: 1.07rem; }
table { border-collapse: collapse; font-size: 0.87rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.15rem 1rem 0.15rem 0; text-align: left; font-weight: 400; vertical-align: top; }
.figure { text-align: right; font-weight: 600; white-space: nowrap; }
summary { cursor: pointer; }
figure { margin: 0; width: 320px; max-width: 100%; }
figure.video { width: 780px; }
img { display: block; width: 100%; margin-bottom: 0.25rem; box-sizing: border-box; border: 1px solid var(--faint); border-radius: 8px; background: white; }
`;

/** `against` makes it a comparison's. */
export function titleOf(run: string, agent?: string, against?: string): string {
  if (against !== undefined) return `Comparison of ${agent} with ${against} in ${run}`;
  return agent === undefined ? `Audit of ${run}` : `Audit of ${agent} in ${run}`;
}

export async function reportHtml(folder: string, report: TitledReport, options: PictureOptions = {}): Promise<string> {
  const { title, simulator, findings, notes } = report;
  const reader = await openRun(folder);
  const illustrations = await illustrationsOf(reader, findings, options);
  const facts = [
    reader.spec.env_id,
    `${reader.count.toLocaleString("en")} recorded steps`,
    simulator === null ? "no simulator" : `simulator ${simulator}`,
    "the most costly first, with 95% intervals",
  ];
  return pageOf(title, STYLE, [
    text("p", facts.filter(Boolean).join(" · "), "muted"),
    ...(findings.length === 0 ? [text("p", "Nothing was found that the evidence bears out.", "sentence")] : []),
    ...findings.map((finding, i) => findingHtml(finding, i + 1, illustrations[i])),
    ...(notes.length > 0
      ? [text("h2", "Notes"), element("ul", {}, notes.map((note) => text("li", note)).join(""))]
      : []),
  ]);
}

function findingHtml(finding: Finding, rank: number, illustration?: Illustration): string {
  const { kind, basis, evidence, steps } = finding;
  const problem = illustration?.problem;
  const [shown, further] = splitEvidence(evidence);
  const words = [
    text("h2", `${rank}. ${KIND_TITLES[kind]}`),
    text("div", [BASIS_TITLES[basis], costWords(finding)].filter(Boolean).join(" · "), "muted"),
    text("p", finding.text, "sentence"),
    tableOf(shown),
    further.length > 0
      ? element("details", {}, text("summary", `${further.length} more`, "muted") + tableOf(further))
      : "",
    steps.length > 0 ? text("p", `Steps to open: ${steps.join(", ")}`, "muted") : "",
    problem ? text("p", problem, "muted") : "",
  ];
  return element("article", {}, element("div", {}, words.join("")) + (illustration ? figureOf(illustration) : ""));
}

/** The first image, with the others folded away beneath it. */
function figureOf({ images, isVideo }: Illustration): string {
  const tags = images.map(({ address, description }, i) => {
    const image = element("img", { alt: description, src: address }).replace(/<\/img>$/, "");
    return i === 0 ? image : element("details", {}, text("summary", description, "muted") + image);
  });
  return tags.length > 0 ? element("figure", { class: isVideo ? "video" : undefined }, tags.join("")) : "";
}

function tableOf(measures: readonly Measure[]): string {
  return element("table", {}, measures.map(measureHtml).join(""));
}

function measureHtml(measure: Measure): string {
  const { value, doubt } = measureWords(measure);
  return element("tr", {}, text("th", measure.name) + text("td", value, "figure") + text("td", doubt, "muted"));
}
