// A square for each copy of a partition, in a row for each leaf.

import { Badge } from "../shared/components.js";
import { plural } from "../shared/format.js";
import { html, useState } from "../shared/preact.js";
import { addressOf, byName } from "./listings.js";

/** @typedef {import("./listings.js").Row} Row */

/** @type {Record<string, import("../shared/components.js").Tone>} */
const TONES = {
  in_sync: "good",
  catching_up: "warn",
  building: "info",
  waiting: "neutral",
  offline: "bad",
  damaged: "bad",
};

/** With more copies than this on a leaf, the squares are too small for their numbers. */
const MAX_NUMBERED = 64;

/** @param {Row} copy */
function stateOf({ state, leaving, taking_over }) {
  const next = leaving === "1" ? ", leaving" : taking_over === "1" ? ", taking over" : "";
  return `${state?.replace("_", " ")}${next}`;
}

/** @param {{ copy: Row }} props */
export function CopyBadge({ copy }) {
  return html`<${Badge} tone=${TONES[String(copy.state)]}>${stateOf(copy)}<//>`;
}

/** @param {{ copies: Row[] }} props */
export function CopyMap({ copies }) {
  const [picked, pick] = useState(/** @type {string | undefined} */ (undefined));
  const leaves = [...Map.groupBy(copies, addressOf)].sort(([a], [b]) => byName(a, b));
  const numbered = leaves.every(([, held]) => held.length <= MAX_NUMBERED);
  const states = Object.keys(TONES).filter((state) => copies.some((copy) => copy.state === state));
  /** @param {Event & { target: HTMLElement }} event */
  const point = ({ target }) => target.dataset.ordinal && pick(target.dataset.ordinal);

  return html`<div class="cluster-map ${numbered ? "numbered" : ""}" onPointerOver=${point}>
    <div class="row muted cluster-legend">
      <span><i class="cluster-square" data-role="primary" data-tone="neutral" /> primary</span>
      <span><i class="cluster-square" data-tone="neutral" /> follower</span>
      ${copies.some(({ leaving }) => leaving === "1") && html`<span><i class="cluster-square" data-leaving="1" data-tone="neutral" /> leaving</span>`}
      ${states.map((state) => html`<${CopyBadge} copy=${{ state }} />`)}
    </div>
    ${leaves.map(
      ([leaf, held]) =>
        html`<span class="mono">${leaf}</span>
          <div class="cluster-squares" role="img" aria-label=${summaryOf(held)}>
            ${held
              .toSorted((a, b) => Number(b.role === "primary") - Number(a.role === "primary"))
              .map(
                (copy) =>
                  html`<i
                    class="cluster-square ${copy.ordinal === picked ? "picked" : ""}"
                    data-ordinal=${copy.ordinal}
                    data-role=${copy.role}
                    data-state=${copy.state}
                    data-leaving=${copy.leaving}
                    data-tone=${TONES[String(copy.state)]}
                    title="Partition ${copy.ordinal}: ${copy.role}, ${stateOf(copy)}"
                    >${numbered && copy.ordinal}</i
                  >`,
              )}
          </div>`,
    )}
    <p class="row muted cluster-picked">
      ${
        picked === undefined
          ? "Point at a square to find the partition's other copies."
          : html`<strong>Partition ${picked}</strong> ${copies
                .filter(({ ordinal }) => ordinal === picked)
                .map(
                  (copy) =>
                    html`<span>
                      ${copy.role} on ${addressOf(copy)} <${CopyBadge} copy=${copy} />
                    </span>`,
                )}`
      }
    </p>
  </div>`;
}

/** @param {Row[]} held */
function summaryOf(held) {
  return [...Map.groupBy(held, (copy) => `as ${copy.role}, ${stateOf(copy)}`)]
    .map(([kind, copies]) => `${plural(copies.length, "copy", "copies")} ${kind}`)
    .join("; ");
}
