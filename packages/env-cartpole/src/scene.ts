// CartPole's picture, words and rules. Safe to import in a browser.

import { type Frame, nameFeatures, type Picture, type Scene, type Shape } from "@elsewise/gym";
import { ANGLE_LIMIT, POSITION_LIMIT } from "./physics.ts";
import { ACTION, FEATURES } from "./words.ts";

const [CART, POLE, MOTION, LIMIT] = ["#4c7ee0", "#e3963e", "#1fa88a", "#e0565b"];

// The picture is in metres along the track. The pole is drawn longer than it is, so that a small lean shows.
const [WIDTH, HEIGHT, TRACK, PIVOT, POLE_LENGTH] = [6.4, 3.1, 2.62, 2.22, 1.75];

type Point = [number, number];

export const scene: Scene = {
  matches(envId, space) {
    if (space.type !== "Box" || space.shape.join() !== "4") return false;
    const named = FEATURES.every(
      ({ name }, i) => space.features?.[i]?.name.toLowerCase().replaceAll("_", " ") === name,
    );
    return /(^|[/:])CartPole(-v[01])?$/i.test(envId) || (!envId && named);
  },
  nameObservations: (space) => nameFeatures(space, FEATURES),
  nameActions: (space) => (space.type === "Discrete" && space.n === 2 ? nameFeatures(space, [ACTION]) : space),
  draw: (_, frame) => draw(frame),
  text: (_, frame) => text(frame),
  violations: (_, frame) =>
    [
      !frame.every(Number.isFinite) && "a value is not finite",
      Math.abs(frame[0]) > Math.fround(POSITION_LIMIT) && "the cart is off the track",
      Math.abs(frame[2]) > Math.fround(ANGLE_LIMIT) && "the pole has fallen past 12°",
    ].filter((broken) => broken !== false),
};

/** Keeps any value, however wild, inside the picture. */
function within(limit: number, value: number): number {
  return Math.max(-limit, Math.min(limit, value || 0));
}

function draw([position, velocity, lean, spin]: Frame): Picture {
  const [x, angle] = [WIDTH / 2 + within(2.5, position), within(Math.PI / 2, lean)];
  const along = (turn: number, length: number): Point => [x + length * Math.sin(turn), PIVOT - length * Math.cos(turn)];
  const line = (stroke: string, width: number, ...points: Point[]): Shape => ({ type: "line", points, width, stroke });
  const disc = (fill: string, radius: number, [x, y]: Point): Shape => ({ type: "circle", x, y, radius, fill });
  const arrow = (points: Point[]): Shape => ({ type: "line", points, width: 0.04, stroke: MOTION, arrow: true });
  const mark = (metres: number): Point => [WIDTH / 2 + metres, TRACK];
  const post = (stroke: string, [x, y]: Point, above: number): Shape =>
    line(stroke, 0.03, [x, y - above], [x, y + 0.1]);

  // Arrows grow ever more slowly, so that gentle and violent motion both read.
  const [slide, swing] = [0.6 * Math.tanh(velocity || 0), 0.4 * Math.tanh(spin || 0)];
  const arc = Array.from({ length: 7 }, (_, i) => along(angle + (swing * i) / 6, POLE_LENGTH + 0.2));
  const shapes: Shape[] = [
    line("faint", 0.04, mark(-2.85), mark(2.85)),
    ...[-2, -1, 0, 1, 2].map((metres) => post("faint", mark(metres), 0)),
    ...[-1, 1].map((sign) => post(LIMIT, mark(sign * POSITION_LIMIT), 0.3)),
    ...[-1, 1].map((sign) => line("faint", 0.015, along(0, 0), along(sign * ANGLE_LIMIT, POLE_LENGTH))),
    { type: "rect", x: x - 0.38, y: PIVOT, width: 0.76, height: 0.28, fill: CART },
    ...[-0.22, 0.22].map((offset) => disc("ink", 0.09, [x + offset, TRACK - 0.11])),
    line(POLE, 0.09, along(0, 0), along(angle, POLE_LENGTH)),
    disc("ink", 0.055, along(0, 0)),
  ];
  if (Math.abs(slide) > 0.04) shapes.push(arrow([x, x + slide].map((at) => [at, TRACK + 0.28])));
  if (Math.abs(swing) > 0.02) shapes.push(arrow(arc));
  const legend = [
    { label: "velocity", colour: MOTION },
    { label: "end of track", colour: LIMIT },
  ];
  return { width: WIDTH, height: HEIGHT, shapes, legend };
}

const [COLUMNS, POLE_ROWS] = [33, 4];

function text([position, velocity, lean, spin]: Frame): string[] {
  const rows = Array.from({ length: POLE_ROWS + 1 }, () => Array<string>(COLUMNS).fill(" "));
  const cart = (COLUMNS - 1) / 2 + Math.round(9 * within(1, position / POSITION_LIMIT));
  // One column a row at the angle limit, which is steeper than life: characters are too coarse for 12°.
  const slope = within(1, lean / ANGLE_LIMIT);
  const pole = (height: number): number => cart + Math.round(slope * height);
  const stroke = Math.abs(slope) < 0.4 ? "│" : slope > 0 ? "╱" : "╲";
  for (let height = 1; height <= POLE_ROWS; height++) rows[POLE_ROWS - height][pole(height)] = stroke;
  rows[POLE_ROWS].splice(cart - 2, 5, ..."▐███▌");
  const chevrons = (row: string[], at: number, speed: number): void => {
    const count = Math.min(3, Math.round(2.5 * Math.abs(speed)));
    for (let i = 1; i <= count; i++) row[at + i * Math.sign(speed)] = speed > 0 ? "›" : "‹";
  };
  chevrons(rows[0], pole(POLE_ROWS), spin);
  chevrons(rows[POLE_ROWS], cart + 2 * Math.sign(velocity), velocity);
  return [...rows.map((row) => row.join("")), `${" ".repeat(7)}├${"─".repeat(8)}┴${"─".repeat(8)}┤`.padEnd(COLUMNS)];
}
