// The pieces that every page is made of.

import { isDenied } from "./api.js";
import { Icon } from "./icons.js";
import { html } from "./preact.js";

/**
 * @typedef {import("./preact.js").Content} Content
 * @typedef {"neutral" | "accent" | "good" | "warn" | "bad" | "info"} Tone
 * @typedef {{ title: Content, hint?: Content, actions?: Content, children?: Content }} Titled
 */

/** @param {Titled} props */
export function Page({ title, hint, actions, children }) {
  return html`<div class="page">
    <header class="heading">
      <div>
        <h1>${title}</h1>
        ${hint && html`<p class="muted">${hint}</p>`}
      </div>
      ${actions && html`<div class="row">${actions}</div>`}
    </header>
    ${children}
  </div>`;
}

/** @param {Titled & { flush?: boolean }} props `flush` lets a table reach the edges */
export function Card({ title, hint, actions, flush, children }) {
  return html`<section class="card">
    <header class="heading">
      <div>
        <h2>${title}</h2>
        ${hint && html`<p class="muted">${hint}</p>`}
      </div>
      ${actions && html`<div class="row">${actions}</div>`}
    </header>
    <div class=${flush ? "card-body flush" : "card-body"}>${children}</div>
  </section>`;
}

/**
 * A headline figure. Several go in an element of the class "stats".
 * @param {{ label: string, value: Content, hint?: Content, tone?: Tone }} props
 */
export function Stat({ label, value, hint, tone }) {
  return html`<div class="stat" data-tone=${tone}>
    <span class="muted">${label}</span>
    <strong>${value}</strong>
    ${hint && html`<small class="muted">${hint}</small>`}
  </div>`;
}

/** @param {{ tone?: Tone, title?: string, children?: Content }} props */
export function Badge({ tone = "neutral", title, children }) {
  return html`<span class="badge" data-tone=${tone} title=${title}>${children}</span>`;
}

/**
 * Parts of a whole, which is their sum unless `total` is given.
 * @param {{ parts: { value: number, tone?: Tone }[], total?: number, label: string }} props
 */
export function Bar({ parts, total, label }) {
  const whole = total ?? parts.reduce((sum, { value }) => sum + value, 0);
  return html`<div class="bar" role="img" aria-label=${label} title=${label}>
    ${parts
      .filter(({ value }) => value > 0 && whole > 0)
      .map(
        ({ value, tone = "accent" }) =>
          html`<span data-tone=${tone} style=${{ width: `${(100 * value) / whole}%` }} />`,
      )}
  </div>`;
}

/**
 * Other properties go to the element. One with only an icon needs a `title`.
 * @param {{ kind?: "primary" | "danger" | "quiet", small?: boolean, title?: string,
 *   icon?: import("./icons.js").IconName, children?: Content }} props
 */
export function Button({ kind, small, icon, children, ...rest }) {
  return html`<button
    type="button"
    class=${["button", kind, small && "small", !children && "square"].filter(Boolean).join(" ")}
    aria-label=${children ? undefined : rest.title}
    ...${rest}
  >
    ${icon && html`<${Icon} name=${icon} />`}${children}
  </button>`;
}

/**
 * A choice among a few views.
 * @template T
 * @param {{ label: string, options: [T, Content][], value: T, onChange: (value: T) => void }} props
 */
export function Segments({ label, options, value, onChange }) {
  return html`<div class="segments" role="group" aria-label=${label}>
    ${options.map(
      ([option, text]) =>
        html`<button
          type="button"
          aria-pressed=${option === value}
          onClick=${() => onChange(option)}
        >
          ${text}
        </button>`,
    )}
  </div>`;
}

/** @param {{ title: string, children?: Content }} props */
export function Empty({ title, children }) {
  return html`<div class="empty">
    <strong>${title}</strong>
    ${children && html`<div>${children}</div>`}
  </div>`;
}

/** @param {{ label?: string }} props */
export function Loading({ label = "Loading…" }) {
  return html`<div class="empty" role="status" aria-busy="true">
    <span class="spinner" />${label}
  </div>`;
}

/** @param {{ tone?: Tone, children?: Content }} props */
export function Notice({ tone = "info", children }) {
  return html`<div class="notice" data-tone=${tone} role=${tone === "bad" ? "alert" : "status"}>
    ${children}
  </div>`;
}

/** @param {{ error: unknown }} props */
export function ErrorNotice({ error }) {
  const message = error instanceof Error ? error.message : String(error);
  return html`<${Notice} tone=${isDenied(error) ? "info" : "bad"}>${message}<//>`;
}

/**
 * What `useLoad` has: a spinner, an error, the data, or the last data under an error.
 * @template T
 * @param {{ from: import("./load.js").Loaded<T>, children: (data: T) => Content }} props
 */
export function Await({ from: { data, error }, children }) {
  if (data === undefined && !error) return html`<${Loading} />`;
  return [
    error ? html`<${ErrorNotice} error=${error} />` : null,
    data === undefined ? null : children(data),
  ];
}
