// Free-text captions as phrases, each with its negation and with those that swap its exclusive attribute.

import { singular } from "../../english/grammar.ts";
import type { Phrase } from "./predicates.ts";

const ATTRIBUTES = new Set(
  [
    "left right above below up down top bottom middle ahead behind north south east west",
    "red orange yellow green blue purple pink brown black white grey gray",
    "high low big small large tiny fast slow strong weak open closed on off full empty",
  ].flatMap((family) => family.split(" ")),
);
const FILLERS = new Set("a an the some to at in of it its is are".split(" "));

/** Splits at commas, semicolons, full stops, line breaks and "and". */
export function phrasesIn(caption: string): Phrase[] {
  return caption
    .toLowerCase()
    .split(/[;\n]|[,.](?!\d)|\band\b/)
    .map((part) => part.replace(/\s+/g, " ").trim())
    .map((part) => part.replace(/^(there (is|are)|there's|it (has|sees)) /, ""))
    .filter((text) => wordsOf(text).length > 0)
    .map((text) => ({ text, denial: denialOf(text) }));
}

/** The words that carry a phrase's meaning. */
export function wordsOf(text: string): string[] {
  return (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !FILLERS.has(word));
}

/** Phrases of one topic differ only in an exclusive attribute: "prey to its left" and "prey above it". */
export function topicOf(text: string): string {
  return wordsOf(text.replace(/ \((over|under) [^()]*\)$/, ""))
    .filter((word) => !ATTRIBUTES.has(word))
    .join(" ");
}

function denialOf(text: string): string {
  const verb = /\b(is|are|was|were)( not)?\b/.exec(text);
  if (verb) return text.replace(verb[0], verb[2] ? verb[1] : `${verb[1]} not`);
  if (/^(no|nothing|two|three|four|many|several|few|\d+)\b/.test(text))
    return `it is not true that there ${be(text)} ${text}`;
  if (/^(the|it|its)\b/.test(text)) return `it is not true that ${text}`;
  const noun = text.replace(/^(an?|one|some) /, "");
  return `there ${be(noun)} no ${noun}`;
}

function be(phrase: string): string {
  const head = phrase.split(/ (?:to|at|in|on|of|above|below|ahead|behind|near|nearby|close|just)\b/)[0];
  return singular(head) === head ? "is" : "are";
}
