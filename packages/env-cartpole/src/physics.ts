// The cart and pole of Barto, Sutton and Anderson (1983), with Gymnasium's constants.

/** Cart position and velocity, pole angle and angular velocity. Positive is to the right. */
export type State = [x: number, velocity: number, angle: number, spin: number];

export const POSITION_LIMIT = 2.4;
export const ANGLE_LIMIT = (12 * 2 * Math.PI) / 360;

const GRAVITY = 9.8;
const POLE_MASS = 0.1;
const TOTAL_MASS = POLE_MASS + 1;
const HALF_LENGTH = 0.5;
const MOMENT = POLE_MASS * HALF_LENGTH;
const FORCE = 10;
const SECONDS = 0.02;

/** One explicit Euler step. The order of operations is Gymnasium's, so that the last bits agree too. */
export function advance([x, velocity, angle, spin]: State, action: number): State {
  const [sin, cos] = [Math.sin(angle), Math.cos(angle)];
  const push = ((action === 1 ? FORCE : -FORCE) + MOMENT * (spin * spin) * sin) / TOTAL_MASS;
  const turn = (GRAVITY * sin - cos * push) / (HALF_LENGTH * (4 / 3 - (POLE_MASS * (cos * cos)) / TOTAL_MASS));
  const acceleration = push - (MOMENT * turn * cos) / TOTAL_MASS;
  return [x + SECONDS * velocity, velocity + SECONDS * acceleration, angle + SECONDS * spin, spin + SECONDS * turn];
}
