import { html } from "./preact.js";

/** Strokes on a grid of 16 by 16. */
const PATHS = {
  query: "M3 4.5 6.5 8 3 11.5M8.5 12H13",
  profile: "M6 2h4v3.5H6zM2 10.5h4V14H2zM10 10.5h4V14h-4zM8 5.5V8M4 10.5V8h8v2.5",
  cluster: "M2.5 2.5h11V7h-11zM2.5 9h11v4.5h-11zM5 4.75h.01M5 11.25h.01",
  database: "M3 4c0-2.4 10-2.4 10 0S3 6.4 3 4v8c0 2.4 10 2.4 10 0V4M3 8c0 2.4 10 2.4 10 0",
  workload: "M1.5 8.5h3L6.5 3l3 10 2-4.5h3",
  table: "M2.5 3h11v10h-11zM2.5 6.5h11M6.5 6.5V13",
  play: "M4.5 3v10l8.5-5z",
  stop: "M4 4h8v8H4z",
  download: "M8 2.5V10M5 7.5l3 3 3-3M3 13.5h10",
  refresh: "M13 8a5 5 0 1 1-1.7-3.75L13 5.8M13 2.5v3.3H9.7",
  chevron: "m6 4 4 4-4 4",
  close: "m4 4 8 8M12 4l-8 8",
  sidebar: "M2 3h12v10H2zM6 3v10",
  sun: "M8 5.5a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5M8 1.5v1.2M8 13.3v1.2M1.5 8h1.2M13.3 8h1.2M3.4 3.4l.8.8M11.8 11.8l.8.8M3.4 12.6l.8-.8M11.8 4.2l.8-.8",
  moon: "M13.5 9.5a5.75 5.75 0 1 1-7-7 4.75 4.75 0 0 0 7 7",
  leave: "M6.5 2.5H3v11h3.5M7 8h7M11 5l3 3-3 3",
};

/** @typedef {keyof typeof PATHS} IconName */

/** @param {{ name: IconName }} props */
export function Icon({ name }) {
  return html`<svg class="icon" viewBox="0 0 16 16" aria-hidden="true">
    <path d=${PATHS[name]} />
  </svg>`;
}
