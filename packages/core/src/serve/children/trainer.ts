// The child that trains models.

import { ElsewiseError } from "@elsewise/client";
import { serveParent } from "./parent.ts";

const refuse = (): never => {
  throw new ElsewiseError("not_ready", "this build has no model");
};

serveParent({ fit: refuse, follow: refuse, offer() {} });
