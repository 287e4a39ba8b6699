import { Page } from "../shared/components.js";
import { html } from "../shared/preact.js";

export function QueryPage() {
  return html`<${Page} title="Query" />`;
}
