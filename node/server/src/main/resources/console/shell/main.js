import { resumeSession } from "../shared/api.js";
import { html, render } from "../shared/preact.js";
import { App } from "./app.js";

// Without a session, for whatever reason, the sign-in form shows and reports what fails next.
await resumeSession().catch(() => {});
render(html`<${App} />`, /** @type {Element} */ (document.getElementById("app")));
