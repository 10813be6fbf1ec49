// The viewer's entry point.

import "./jitless.ts";
import "./styles/viewer.css";
import { render } from "preact";
import { App } from "./app.tsx";

render(<App />, document.body);
