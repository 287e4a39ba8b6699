import { Page } from "../shared/components.js";
import { html } from "../shared/preact.js";

export function ProfilePage() {
  return html`<${Page} title="Profile" />`;
}
