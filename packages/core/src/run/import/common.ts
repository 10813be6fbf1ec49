// What several files have between them. Alone, each shows only the words, actions and kinds of number that occur in it.

import { ARRAYS, type DType, type Feature, type NumericArray } from "@elsewise/gym";
import type { Arrays, Extent, Loaded } from "./arrays.ts";
import { numberChoices } from "./choices.ts";
import { fold } from "./roles.ts";
import type { ImportOptions, Source, Take } from "./source.ts";
import { distinctWords, labelsOf, positionsIn } from "./words.ts";

type Description = Pick<Source, "dtype" | "features">;

/** The dtypes that text is read in, each of which holds those before it. */
const WIDENING: Source["dtype"][] = ["bool", "uint8", "int32", "float64"];

export class Common {
  readonly #descriptions = new Map<string, Description>();
  #extent?: Extent;

  learn(arrays: Arrays, options: ImportOptions): void {
    const add = (key: string, { dtype, features }: Source): void => {
      const known = this.#descriptions.get(key) ?? { dtype, features };
      const isWider = arrays.isText && WIDENING.indexOf(dtype) > WIDENING.indexOf(known.dtype);
      const own = features && new Map(features.map((feature) => [fold(feature.name), feature]));
      this.#descriptions.set(key, {
        dtype: isWider ? dtype : known.dtype,
        features: known.features?.map((one) =>
          joined(one, features?.length === 1 ? features[0] : own?.get(fold(one.name))),
        ),
      });
    };
    for (const [key, source] of [...arrays.observations, ...arrays.next]) add(`observations ${key}`, source);
    for (const outcome of arrays.outcomes) add(`outcomes ${fold(outcome.name)}`, outcome);
    if (arrays.columns.actions) add("actions", arrays.columns.actions);

    const { extent } = numberChoices(arrays, options);
    const { whole, starts, ends } = (this.#extent ??= extent) ?? {};
    if (!extent || !starts || !ends || extent.starts.length !== starts.length) return;
    this.#extent = {
      whole: Boolean(whole) && extent.whole,
      starts: starts.map((start, i) => Math.min(start, extent.starts[i])),
      ends: ends.map((end, i) => Math.max(end, extent.ends[i])),
    };
  }

  /** One file's arrays in the terms of all. What cannot be made to agree is left for the spaces' check to name. */
  apply(arrays: Arrays, options: ImportOptions): Arrays {
    // The next observations' words may differ from the observations', even in one file.
    if (this.#descriptions.size === 0) this.learn(arrays, options);
    const recoding = (key: string, source: Source): Recoding | undefined =>
      recodingOf(source, this.#descriptions.get(key), arrays.isText);
    const streamed = (leaves: Arrays["next"]): Arrays["next"] =>
      new Map(
        [...leaves].map(([key, source]) => [key, recodedSource(source, recoding(`observations ${key}`, source))]),
      );
    const loaded = (key: string, column: Loaded): Loaded => {
      const found = recoding(key, column);
      return found ? { ...column, ...found.description, values: found.recode(column.values) } : column;
    };
    const { actions } = arrays.columns;
    const agreed = {
      ...arrays,
      observations: streamed(arrays.observations),
      next: streamed(arrays.next),
      outcomes: arrays.outcomes.map((outcome) => loaded(`outcomes ${fold(outcome.name)}`, outcome)),
      columns: { ...arrays.columns, actions: actions?.width === 1 ? loaded("actions", actions) : actions },
    };
    const numbered = numberChoices(agreed, options);
    const fits = numbered.extent && numbered.extent.starts.length === this.#extent?.starts.length;
    return fits ? { ...numbered, extent: this.#extent } : numbered;
  }
}

/** Flags in one file and other numbers in another are numbers. */
function joined(known: Feature, other: Feature | undefined): Feature {
  if (known.labels && other?.labels) {
    const words = distinctWords([...Object.values(known.labels), ...Object.values(other.labels)]);
    return { ...known, labels: labelsOf(words) };
  }
  return !known.labels && other && !other.categorical ? { name: known.name } : known;
}

interface Recoding {
  description: Description;
  /** Takes whole rows. */
  recode(values: NumericArray): NumericArray;
}

/** Nothing if the source needs none, or differs by more than its order of columns, its words and a widening. */
function recodingOf(source: Source, common: Description | undefined, isText: boolean): Recoding | undefined {
  const { features: own = [] } = source;
  const { dtype = source.dtype, features = [] } = common ?? {};
  const positions = new Map(own.map(({ name }, i) => [fold(name), i]));
  const columns = features.map(({ name }) =>
    own.length === 1 && source.shape.length === 1 ? 0 : positions.get(fold(name)),
  );
  const isMatch = (column: number | undefined, i: number): column is number =>
    column !== undefined && !own[column].labels === !features[i].labels;
  if (!common || own.length !== features.length || !columns.every(isMatch)) return undefined;
  if (dtype !== source.dtype && !isText) return undefined;
  const ids = features.map(
    ({ labels }, i) => labels && positionsIn(Object.values(labels), Object.values(own[columns[i]].labels ?? {})),
  );
  const isInPlace = columns.every((column, i) => column === i && !ids[i]);
  const Type = ARRAYS[dtype as DType];
  const recode = (values: NumericArray): NumericArray => {
    if (isInPlace) return values instanceof Type ? values : new Type(values);
    const result = new Type(values.length);
    for (let at = 0; at < values.length; at++) {
      const i = at % columns.length;
      const value = values[at - i + columns[i]];
      result[at] = ids[i]?.[value] ?? value;
    }
    return result;
  };
  return { description: common, recode };
}

function recodedSource(source: Source, recoding: Recoding | undefined): Source {
  if (!recoding) return source;
  const read = (): Take => {
    const take = source.read();
    return async (elements) => recoding.recode(await take(elements));
  };
  return { ...source, ...recoding.description, read };
}
