import { Page } from "../shared/components.js";
import { html } from "../shared/preact.js";

export function WorkloadPage() {
  return html`<${Page} title="Workload" />`;
}
