export { rescue, type RescueOptions } from "./rescue.ts";
export { Rescuer, type RescuerOptions } from "./rescuer.ts";
