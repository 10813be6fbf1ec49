#!/usr/bin/env node
import { main } from "../dist/bundled/main.js";

await main(process.argv);
