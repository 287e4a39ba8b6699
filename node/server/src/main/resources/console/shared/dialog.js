import { Button } from "./components.js";
import { html, render } from "./preact.js";

/**
 * Shows content above the page until the user closes it.
 * @param {{ title: string, body: import("./preact.js").Content, action?: string,
 *   danger?: boolean }} dialog `action` names a button that confirms
 * @returns {Promise<boolean>} whether the user confirmed
 */
export function showDialog({ title, body, action, danger }) {
  const dialog = document.body.appendChild(document.createElement("dialog"));
  dialog.setAttribute("aria-label", title);
  render(
    html`<form method="dialog">
      <h2>${title}</h2>
      <div class="dialog-body">${body}</div>
      <footer class="row">
        <${Button} autofocus onClick=${() => dialog.close()}>${action ? "Cancel" : "Close"}<//>
        ${
          action &&
          html`<${Button} type="submit" value="confirm" kind=${danger ? "danger" : "primary"}
            >${action}<//
          >`
        }
      </footer>
    </form>`,
    dialog,
  );
  dialog.showModal();
  return new Promise((resolve) =>
    dialog.addEventListener("close", () => {
      render(null, dialog);
      dialog.remove();
      resolve(dialog.returnValue === "confirm");
    }),
  );
}
