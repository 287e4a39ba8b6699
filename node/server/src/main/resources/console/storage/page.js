import { Page } from "../shared/components.js";
import { html } from "../shared/preact.js";

export function StoragePage() {
  return html`<${Page} title="Storage" />`;
}
