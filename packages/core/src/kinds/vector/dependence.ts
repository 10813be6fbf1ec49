// Which features of a wide vector follow from the others, and how.
//
// Features are taken in order, since an observation tends to list a state before what is derived from it. One that a
// polynomial in the leaders so far explains is a follower, and any other is a further leader.

import type { Library } from "../../library/library.ts";
import type { Element } from "./elements.ts";
import { centred, dot, ownShares, PolynomialFit, type Term } from "./polynomials.ts";

/** Plain data. Features are given by their place in `Library.vector`, and measured in deviations from their mean. */
export interface Dependence {
  followers: number[];
  /** The leaders that followers depend on. Any other feature may change by itself. */
  tied: number[];
  /** Those from which the terms are made. */
  means: Float64Array;
  deviations: Float64Array;
  terms: Term[];
  /** Terms × followers, in the followers' own units. */
  coefficients: Float64Array;
  /** Each follower's usual error, as a share of its range. */
  errors: Float64Array;
  /** Followers × tied leaders: about how many deviations the one moves when the other moves by one. */
  effects: Float32Array;
  /** How wrong the worst follower of a typical frame is, as a share of its range. */
  typicalError: number;
}

/** A vector is wide with this many features that vary, if this share of them follow. Past the most, learning is too slow. */
const [FEWEST_FEATURES, FOLLOWING_SHARE, MOST_FEATURES] = [16, 0.4, 1024];
/** Among fewer features than this, a steady gait makes most seem to follow, so only those that are nearly exact count. */
const [MANY_FEATURES, EXACT_ERROR] = [40, 0.04];
const [SAMPLE_ROWS, FEWEST_ROWS, FITTED_SHARE] = [2800, 400, 0.85];
/** The share of its deviation that the leaders leave unexplained in a follower, at most, and in one that needs no more terms. */
const [FOLLOWER_ERROR, SMALL_ERROR] = [0.3, 0.01];
/** There are this many fitted rows for each term, at least. */
const ROWS_PER_TERM = 6;
/** Products are added a few at a time, for as long as they correlate this well with what is left to explain. */
const [PRODUCTS_AT_ONCE, MOST_TRIES, LEAST_CORRELATION] = [3, 5, 0.25];
/** While there are at most this many candidates, products are multiplied again, which gives higher degrees. */
const MOST_CANDIDATES = 1000;
/** A leader may change by itself if this share of it is its own, and it moves no follower by this share of a deviation. */
const [OWN_SHARE, WEAK_EFFECT] = [0.25, 0.08];

export function learnDependence(library: Library, elements: Element[], rows: number[]): Dependence | undefined {
  const candidates = elements.filter(({ low, high, levels }) => low < high && !levels).length;
  if (candidates < FEWEST_FEATURES || elements.length > MOST_FEATURES || rows.length < FEWEST_ROWS) return undefined;
  const count = Math.min(rows.length, SAMPLE_ROWS);
  const fitted = Math.floor(FITTED_SHARE * count);
  const frames = Array.from({ length: count }, (_, i) => library.frame(rows[Math.floor((i * rows.length) / count)]));
  const [means, deviations] = [new Float64Array(elements.length), new Float64Array(elements.length)];
  const columns = elements.map(({ position }, i) => {
    const column = centred(
      Float64Array.from(frames, (frame) => frame[position]),
      fitted,
    );
    means[i] = frames[0][position] - column[0];
    deviations[i] = Math.sqrt(dot(column, column, fitted) / fitted) || 1;
    return column.map((value) => value / deviations[i]);
  });

  const fit = new PolynomialFit(columns, fitted);
  const followers = findFollowers(fit, elements, fitted, (1 - FOLLOWING_SHARE) * candidates);
  const telling = followers.filter((i) => candidates >= MANY_FEATURES || fit.error(i) <= EXACT_ERROR);
  if (telling.length < FOLLOWING_SHARE * candidates) return undefined;

  const weights = followers.map((feature) => fit.coefficients(feature));
  const effects = weights.map((own) => effectsOf(fit.terms, own, elements.length));
  const shares = ownShares(columns, fitted);
  const isTied = (i: number): boolean => shares[i] < OWN_SHARE || effects.some((effect) => effect[i] > WEAK_EFFECT);
  const tied = [...elements.keys()].filter(
    (i) => !followers.includes(i) && isTied(i) && elements[i].low < elements[i].high,
  );
  const kept = fit.terms.map((_, term) => factorsOf(fit.terms, term).every((i) => tied.includes(i)));
  const toRange = followers.map((i) => deviations[i] / elements[i].width);
  const worst = Float64Array.from({ length: count - fitted }, (_, row) =>
    Math.max(...followers.map((i, rank) => toRange[rank] * Math.abs(fit.residuals[i][fitted + row]))),
  ).sort();
  return {
    followers,
    tied,
    means,
    deviations,
    terms: fit.terms,
    coefficients: Float64Array.from(
      kept.flatMap((keeps, term) => followers.map((i, rank) => (keeps ? deviations[i] * weights[rank][term] : 0))),
    ),
    errors: Float64Array.from(followers, (i, rank) => toRange[rank] * fit.error(i)),
    effects: Float32Array.from(effects.flatMap((effect) => tied.map((i) => effect[i]))),
    typicalError: worst[worst.length >> 1],
  };
}

/** Gives up once more than `mostLeaders` continuous features lead. */
function findFollowers(fit: PolynomialFit, elements: Element[], fitted: number, mostLeaders: number): number[] {
  const [leaders, followers]: number[][] = [[], []];
  let leading = 0;
  elements.forEach(({ low, high, levels, categorical }, feature) => {
    // Arithmetic on the ids of three or more categories means nothing.
    if (low === high || (categorical && levels?.length !== 2) || leading > mostLeaders) return;
    if (!levels) addProducts(fit, feature, leaders, fitted);
    if (!levels && fit.error(feature) <= FOLLOWER_ERROR) followers.push(feature);
    else if (fit.add({ feature, parent: -1 })) {
      leaders.push(feature);
      leading += Number(!levels);
    }
  });
  return followers;
}

/** Adds the products that help most to explain one feature. */
function addProducts(fit: PolynomialFit, feature: number, leaders: number[], fitted: number): void {
  const { terms } = fit;
  const hasRoom = (): boolean => terms.length < fitted / ROWS_PER_TERM;
  for (let tries = 0; tries < MOST_TRIES && hasRoom(); tries++) {
    const few = terms.length * leaders.length <= MOST_CANDIDATES;
    // Among many leaders, each try is costly, and the terms are saved for the features that need them.
    if (fit.error(feature) <= (few ? SMALL_ERROR : FOLLOWER_ERROR / 2)) return;
    const parents = [...terms.keys()].filter((term) => few || terms[term].parent < 0);
    let added = 0;
    for (const product of fit.promising(feature, parents, leaders, few ? LEAST_CORRELATION / 2 : LEAST_CORRELATION)) {
      if (added === PRODUCTS_AT_ONCE) break;
      added += Number(fit.add({ feature: product.feature, parent: product.parent }));
    }
    if (added === 0) return;
  }
}

/** About how many deviations a follower moves when each feature moves by one. */
function effectsOf(terms: Term[], weights: Float64Array, features: number): Float64Array {
  const squares = new Float64Array(features);
  weights.forEach((weight, term) => factorsOf(terms, term).forEach((i) => (squares[i] += weight ** 2)));
  return squares.map(Math.sqrt);
}

function factorsOf(terms: Term[], term: number): number[] {
  return term < 0 ? [] : [terms[term].feature, ...factorsOf(terms, terms[term].parent)];
}
