import { Page } from "../shared/components.js";
import { html } from "../shared/preact.js";

export function ClusterPage() {
  return html`<${Page} title="Cluster" />`;
}
