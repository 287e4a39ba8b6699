import { signIn } from "../shared/api.js";
import { Button, Notice } from "../shared/components.js";
import { html, useLayoutEffect, useRef, useState } from "../shared/preact.js";

const LOOPBACK = /^(localhost|127(\.\d+){3}|\[::1\])$/;

/** @param {{ expired: boolean }} props */
export function SignIn({ expired }) {
  const [error, setError] = useState(/** @type {Error | null} */ (null));
  const [busy, setBusy] = useState(false);
  const userField = useRef(/** @type {HTMLInputElement | null} */ (null));
  useLayoutEffect(() => userField.current?.focus(), []);
  const exposed = location.protocol !== "https:" && !LOOPBACK.test(location.hostname);

  /** @param {SubmitEvent} event */
  async function submit(event) {
    event.preventDefault();
    const form = new FormData(/** @type {HTMLFormElement} */ (event.target));
    setBusy(true);
    await signIn(String(form.get("user")), String(form.get("password"))).catch(setError);
    setBusy(false);
  }

  return html`<main class="sign-in">
    <form class="card" method="post" onSubmit=${submit}>
      <img src="/console/shell/leaf.svg" alt="" width="44" height="44" />
      <div>
        <h1>Sign in to Teraleaf</h1>
        <p class="muted">Use your database account.</p>
      </div>
      ${expired && !error && html`<${Notice}>Your session has ended. The editor's text is kept.<//>`}
      ${
        exposed &&
        html`<${Notice} tone="warn">Without TLS, your password crosses the network unencrypted.<//>`
      }
      <label>
        User
        <input
          ref=${userField}
          name="user"
          required
          autocomplete="username"
          autocapitalize="none"
        />
      </label>
      <label>
        Password
        <input name="password" type="password" autocomplete="current-password" />
      </label>
      ${error && html`<${Notice} tone="bad">${error.message}<//>`}
      <${Button} type="submit" kind="primary" disabled=${busy}>Sign in<//>
    </form>
  </main>`;
}
