// The things on a screen: connected pixels that differ from its background.

import type { Frame, NumericArray } from "@elsewise/gym";
import type { SparseLeaf } from "../../library/frames.ts";
import { mix } from "../../library/hash.ts";
import { framesIn } from "../sequence/stack.ts";
import type { SpatialLeaf } from "../spatial/cells.ts";

export interface Bounds {
  top: number;
  left: number;
  bottom: number;
  right: number;
}

/** Values of one frame that differ from the background. An element is `cell * channels + channel`, in any frame. */
export interface Pixels {
  elements: number[];
  values: number[];
}

/** One thing in one frame. */
export interface Thing extends Bounds, Pixels {
  /** Its centre, weighted by contrast. */
  y: number;
  x: number;
  /** The sum of its differences from the background, which blurring leaves as it is. */
  mass: number;
  /** Hashes of its pixels: wherever it stands, and at this very place. */
  sprite: number;
  key: number;
}

/** Where one leaf keeps its frames' pixels, and what lies behind them. */
export class Screen {
  readonly leaf: SpatialLeaf;
  readonly channels: number;
  /** By position in the leaf. */
  readonly background: NumericArray;
  /** For each frame, oldest first: the position in the leaf of each element. */
  readonly positions: Uint32Array[];
  /** By position in the leaf, for whoever paints an edit. */
  readonly scratch: Float64Array;
  private readonly frameAt: Uint16Array;
  private readonly elementAt: Uint32Array;
  /** While things are being found: the number of each cell's thing, from 1, or -1 if it awaits one. Otherwise zero. */
  private readonly labels: Int32Array;

  constructor(leaf: SpatialLeaf, background: NumericArray) {
    const { height, width, layerOffsets, cellStride } = leaf.grid;
    const frames = framesIn(leaf);
    const channels = frames[0].length;
    [this.leaf, this.channels, this.background] = [leaf, channels, background];
    this.scratch = new Float64Array(leaf.size);
    this.frameAt = new Uint16Array(leaf.size);
    this.elementAt = new Uint32Array(leaf.size);
    this.labels = new Int32Array(height * width);
    this.positions = frames.map((layers, frame) =>
      new Uint32Array(height * width * channels).map((_, element) => {
        const position = layerOffsets[layers[element % channels]] + Math.floor(element / channels) * cellStride;
        this.frameAt[position] = frame;
        this.elementAt[position] = element;
        return position;
      }),
    );
  }

  /** Each frame of an observation. What is within `tolerance` of the background counts as that. */
  pixelsOf(observation: Frame, tolerance = 0): Pixels[] {
    const { background } = this;
    const { offset } = this.leaf;
    const frames = this.blank();
    for (let position = 0; position < background.length; position++) {
      const value = observation[offset + position];
      if (Math.abs(value - background[position]) > tolerance) this.add(frames, position, value);
    }
    return frames;
  }

  /** Each frame of a row of the library, at the cost of its things alone. */
  pixelsOfRow({ starts, positions, values }: SparseLeaf, row: number): Pixels[] {
    const frames = this.blank();
    for (let j = starts[row]; j < starts[row + 1]; j++) this.add(frames, positions[j], values[j]);
    return frames;
  }

  thingsIn({ elements, values }: Pixels): Thing[] {
    const { labels, channels } = this;
    const cells = elements.map((element) => Math.floor(element / channels));
    for (const cell of cells) labels[cell] = -1;
    const parts: Pixels[] = [];
    cells.forEach((cell, i) => {
      if (labels[cell] < 0) this.flood(cell, parts.push({ elements: [], values: [] }));
      parts[labels[cell] - 1].elements.push(elements[i]);
      parts[labels[cell] - 1].values.push(values[i]);
    });
    for (const cell of cells) labels[cell] = 0;
    return parts.map((part) => this.thingOf(part));
  }

  backgroundAt(element: number): number {
    return this.background[this.positions[0][element]];
  }

  private blank(): Pixels[] {
    return this.positions.map(() => ({ elements: [], values: [] }));
  }

  private add(frames: Pixels[], position: number, value: number): void {
    const { elements, values } = frames[this.frameAt[position]];
    elements.push(this.elementAt[position]);
    values.push(value);
  }

  /** gym's `regionsOf` does this with sets, which is several times too slow for every frame of a recording. */
  private flood(start: number, label: number): void {
    const { labels } = this;
    const { height, width } = this.leaf.grid;
    labels[start] = label;
    const open = [start];
    for (let cell = open.pop(); cell !== undefined; cell = open.pop()) {
      const row = Math.floor(cell / width);
      const column = cell - row * width;
      for (let y = Math.max(0, row - 1); y <= Math.min(height - 1, row + 1); y++) {
        for (let x = Math.max(0, column - 1); x <= Math.min(width - 1, column + 1); x++) {
          if (labels[y * width + x] >= 0) continue;
          labels[y * width + x] = label;
          open.push(y * width + x);
        }
      }
    }
  }

  thingOf({ elements, values }: Pixels): Thing {
    const { channels } = this;
    const { height, width } = this.leaf.grid;
    let [top, left, bottom, right] = [height, width, 0, 0];
    let [y, x, mass] = [0, 0, 0];
    for (let i = 0; i < elements.length; i++) {
      const cell = Math.floor(elements[i] / channels);
      const row = Math.floor(cell / width);
      const column = cell - row * width;
      const contrast = Math.abs(values[i] - this.backgroundAt(elements[i]));
      if (row < top) top = row;
      if (row > bottom) bottom = row;
      if (column < left) left = column;
      if (column > right) right = column;
      y += contrast * row;
      x += contrast * column;
      mass += contrast;
    }
    const corner = (top * width + left) * channels;
    const sprite = hashOfPixels({ elements, values }, corner);
    const key = mix(sprite, corner);
    return { top, left, bottom, right, y: y / mass, x: x / mass, mass, sprite, key, elements, values };
  }
}

/** It does not depend on their order. Shades from 0 to 1 are told apart to one part in 4096. */
export function hashOfPixels({ elements, values }: Pixels, corner = 0): number {
  let hash = 0;
  for (let i = 0; i < elements.length; i++) hash = (hash + mix(mix(1, elements[i] - corner), values[i] * 4096)) | 0;
  return hash;
}

/** The pixels between two boxes, along the axis that has more. Zero or less if they touch. */
export function gapBetween(a: Bounds, b: Bounds): number {
  return Math.max(a.top - b.bottom, b.top - a.bottom, a.left - b.right, b.left - a.right) - 1;
}

export function distanceBetween(a: Thing, b: Thing): number {
  return Math.abs(a.y - b.y) + Math.abs(a.x - b.x);
}
