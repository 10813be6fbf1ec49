// A vector's inputs: each feature, but together those that are one quantity, so that replacing it leaves a possible one.

import type { Frame, Leaf } from "@elsewise/gym";
import { definite, listed } from "../../english/grammar.ts";
import type { Input } from "../inputs.ts";
import { framesIn } from "../sequence/stack.ts";
import { type Relation, relationsOf } from "./relations.ts";

/** Each input costs a pass over whole frames, so the features of a wider vector are taken in blocks. */
const MOST_INPUTS = 512;

export function vectorInputs(leaf: Leaf, index: number, frames: readonly Frame[]): Input[] {
  const stack = framesIn(leaf);
  const newest = stack[stack.length - 1];
  const columns = newest.map((feature) => frames.map((frame) => frame[leaf.offset + feature]));
  const levels = columns.map((column) => new Set(column).size);
  const varying = [...newest.keys()].filter((i) => levels[i] > 1);
  const binary = new Set(varying.filter((i) => levels[i] === 2));
  const scaled = columns.map((column) => {
    const [low, high] = [Math.min(...column), Math.max(...column)];
    return column.map((value) => (value - low) / (high - low || 1));
  });
  const rowAt = (row: number): Float64Array => Float64Array.from(scaled, (column) => column[row]);

  const block = Math.ceil(varying.length / MOST_INPUTS);
  let groups = varying.flatMap((_, at) => (at % block === 0 ? [varying.slice(at, at + block)] : []));
  for (const relation of relationsOf(frames.length, rowAt, varying, binary)) {
    if (!isOneQuantity(relation, binary)) continue;
    const tied = groups.filter((group) => relation.terms.some(({ first }) => group.includes(first)));
    groups = [...groups.filter((group) => !tied.includes(group)), tied.flat().sort((a, b) => a - b)];
  }
  return groups.map((group) => {
    const names = group.map((i) => leaf.features[newest[i]].name);
    const told = (words: string[]): string => (words.length > 3 ? `${words[0]} to ${words.at(-1)}` : listed(words));
    const features = stack.flatMap((frame) => group.flatMap((i) => frame[i] ?? []));
    return { name: told(names), phrase: told(names.map(definite)), leaf: index, features };
  });
}

/** A one-hot group, or a sine and its cosine. A feature that merely repeats others stays apart: it may be a leak. */
function isOneQuantity({ terms }: Relation, binary: Set<number>): boolean {
  const sign = Math.sign(terms[0].coefficient);
  const isOneHot = terms.every((term) => term.second < 0 && binary.has(term.first) && sign * term.coefficient > 0);
  return isOneHot || terms.filter(({ first, second }) => first === second).length > 1;
}
