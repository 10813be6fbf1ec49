// The --device option, which the commands that train or search share.

import { type Device, DEVICES, requireDevice } from "@elsewise/engine/devices";
import { type Command, Option } from "commander";

/** A device that is not there stops the command before it does any work. */
export function withDevice(command: Command, usual: Device = "auto"): Command {
  return command
    .addOption(new Option("--device <name>", "where the model runs").choices(DEVICES).default(usual))
    .hook("preAction", () => requireDevice(command.opts().device));
}
