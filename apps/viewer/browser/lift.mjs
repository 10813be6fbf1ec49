// An environment and a proposer that Elsewise has never heard of. A lift cannot stop just above the ground, but for one
// landing, which no recorded step shows.

export const LANDING = 0.0625;

export const adapter = {
  matches: (envId) => envId === "Lift-v0",
  nameObservations: (space) => ({ ...space, features: [{ name: "cabin height" }, { name: "cabin load" }] }),
  draw: (layout, [height]) => ({
    width: 4,
    height: 4,
    shapes: [{ type: "circle", x: 2, y: 2 - height, radius: 0.25, fill: "teal" }],
    legend: [{ label: "the cabin", colour: "teal" }],
  }),
  violations: (layout, [height]) => (height > 0 && height < 0.1 && height !== LANDING ? ["the lift is stuck"] : []),
};

export const proposers = [{ name: "landing", start: () => () => [{ edit: { at: [0], to: [LANDING] } }] }];
