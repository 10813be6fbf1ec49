// The game's images: row-major, at 1, 8, 16, 24 or 32 bits a pixel.

import type { NumericArray } from "@elsewise/gym";
import type { Image } from "./protocol/world.ts";

/**
 * The pixels in stored order, which for feature layers is top row first. An RGB image has three values a pixel.
 * The depth is always the image's own, because it has changed between builds of the game.
 */
export function decodeImage({ bits_per_pixel: bits = 0, size, data = new Uint8Array() }: Image): NumericArray {
  const [width, height] = [size?.x ?? 0, size?.y ?? 0];
  const count = width * height;
  if (count === 0) return new Uint8Array();
  const length = Math.ceil((count * bits) / 8);
  if (width < 0 || height < 0 || data.length !== length) {
    throw new RangeError(`a ${width}×${height} image of ${bits} bits needs ${length} bytes, but has ${data.length}`);
  }
  switch (bits) {
    case 1: {
      // One stream, most significant bit first, with no padding between rows.
      const pixels = new Uint8Array(count);
      for (let i = 0; i < count; i++) pixels[i] = (data[i >> 3] >> (7 - (i & 7))) & 1;
      return pixels;
    }
    case 8:
    case 24:
      return data;
    // Copied, because the data lies unaligned in its message. It is little-endian, like every machine the game runs on.
    case 16:
      return new Uint16Array(new Uint8Array(data).buffer);
    case 32:
      return new Int32Array(new Uint8Array(data).buffer);
    default:
      throw new RangeError(`an image must have 1, 8, 16, 24 or 32 bits a pixel, but has ${bits}`);
  }
}

export interface Canvas {
  image: Image;
  set(pixel: number, value: number): void;
}

/** A blank image to draw on. */
export function createCanvas(width: number, height: number, bits: 1 | 8 | 32): Canvas {
  const data = new Uint8Array(Math.ceil((width * height * bits) / 8));
  const image = { bits_per_pixel: bits, size: { x: width, y: height }, data };
  if (bits === 1) {
    return {
      image,
      set: (i, value) => (data[i >> 3] = (data[i >> 3] & ~(128 >> (i & 7))) | (value ? 128 >> (i & 7) : 0)),
    };
  }
  const pixels = bits === 8 ? data : new Int32Array(data.buffer);
  return { image, set: (i, value) => (pixels[i] = value) };
}
