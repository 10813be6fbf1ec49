export { consequencesOf, type Subject } from "./consequences.ts";
export type { FilmOptions } from "./futures.ts";
export { rescue, type RescueOptions } from "./rescue.ts";
export { Rescuer, type RescuerOptions } from "./rescuer.ts";
