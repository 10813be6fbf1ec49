// The page's security policy forbids `eval`, which zod would otherwise try. This runs before any schema is made.

import { config } from "zod";

config({ jitless: true });
