// The viewer's entry point.

import "./jitless.ts";
import "./styles/base.css";
import "./styles/pages.css";
import "./styles/inspect.css";
import { render } from "preact";
import { App } from "./app.tsx";

render(<App />, document.body);
