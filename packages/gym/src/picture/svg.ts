// Panels as SVG. Every value passes through `element`, which escapes it, so a user's text stays text.

import { encode } from "fast-png";
import type { Colour, Shape } from "../scene.ts";
import type { Panel } from "./panel.ts";

type Attributes = Record<string, string | number | undefined>;

/** `children` is markup that this module made. */
export function element(name: string, attributes: Attributes, children = ""): string {
  let open = name;
  for (const [key, value] of Object.entries(attributes)) {
    if (value !== undefined) open += ` ${key}="${typeof value === "number" ? +value.toFixed(3) : escape(value)}"`;
  }
  return `<${open}>${children}</${name}>`;
}

export function textElement(text: string, attributes: Attributes): string {
  return element("text", { "dominant-baseline": "central", ...attributes }, escape(text));
}

/** Ink follows the `color` of whatever holds the picture. No style attribute is used, which a strict page would refuse. */
export function svgOf(panel: Panel, attributes: Attributes = {}): string {
  const { width, height, raster, ghost, shapes, labels = [] } = panel;
  const parts = [
    raster ? element("rect", { width, height, ...paint("fill", "faint") }) : "",
    raster ? element("image", { width, height, "image-rendering": "pixelated", href: pngOf(panel, raster) }) : "",
    ghost ? element("g", { opacity: 0.25 }, ghost.filter(isSolid).map(shapeElement).join("")) : "",
    ...shapes.map(shapeElement),
    ...labels.map(({ x, y, text, fill, anchor }) =>
      textElement(text, { x, y, "font-size": 12, "text-anchor": anchor, ...paint("fill", fill) }),
    ),
  ];
  const frame = { xmlns: "http://www.w3.org/2000/svg", viewBox: `0 0 ${width} ${height}` };
  return element("svg", { ...frame, "stroke-linecap": "round", ...attributes }, parts.join(""));
}

/** Backgrounds and text would only blur what lies over them. */
function isSolid(shape: Shape): boolean {
  if (shape.type === "text" || shape.type === "image") return false;
  return (shape.type === "line" ? shape.stroke : shape.fill) !== "faint";
}

function shapeElement(shape: Shape): string {
  if (shape.type === "line") {
    const lines = shape.arrow ? [shape.points, arrowhead(shape.points, shape.width)] : [shape.points];
    const d = lines.map((points) => `M${points.map((point) => point.map((n) => +n.toFixed(3))).join("L")}`).join("");
    if (/NaN|Infinity/.test(d) || shape.points.length < 2) return "";
    return element("path", { d, fill: "none", "stroke-width": shape.width, ...paint("stroke", shape.stroke) });
  }
  // A recorded NaN has no place to be drawn at.
  if (Object.values(shape).some((value) => typeof value === "number" && !Number.isFinite(value))) return "";
  const { x, y } = shape;
  if (shape.type === "image") {
    return element("image", {
      x,
      y,
      width: shape.width,
      height: shape.height,
      "image-rendering": "pixelated",
      href: addressOf(shape.png),
    });
  }
  const fill = paint("fill", shape.fill);
  if (shape.type === "rect") return element("rect", { x, y, width: shape.width, height: shape.height, ...fill });
  if (shape.type === "circle") return element("circle", { cx: x, cy: y, r: shape.radius, ...fill });
  return textElement(shape.text, { x, y, "font-size": shape.size, "text-anchor": "middle", ...fill });
}

function arrowhead(points: [number, number][], width: number): [number, number][] {
  if (points.length < 2) return [];
  const [[fromX, fromY], [x, y]] = points.slice(-2);
  const angle = Math.atan2(y - fromY, x - fromX);
  const size = Math.min(3.5 * width, Math.hypot(x - fromX, y - fromY));
  const barb = (turn: number): [number, number] => [
    x - size * Math.cos(angle + turn),
    y - size * Math.sin(angle + turn),
  ];
  return [barb(0.55), [x, y], barb(-0.55)];
}

export function paint(property: "fill" | "stroke", colour: Colour): Attributes {
  if (colour === "faint") return { [property]: "currentColor", [`${property}-opacity`]: 0.1 };
  return { [property]: colour === "ink" ? "currentColor" : colour };
}

function pngOf({ width, height }: Panel, data: Uint8ClampedArray): string {
  return addressOf(encode({ width, height, data }, { zlib: { level: 1 } }));
}

function addressOf(png: Uint8Array): string {
  return `data:image/png;base64,${btoa(Array.from(png, (byte) => String.fromCharCode(byte)).join(""))}`;
}

/** XML has no way to write control characters or lone surrogates, so they become U+FFFD. */
export function escape(text: string): string {
  return text
    .replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`)
    .replace(/[\p{Cc}\p{Cs}\ufffe\uffff]/gu, "\ufffd");
}
