// What lies behind the diagram's boxes: the flow of rows, and the ground of the leaves' part.

import { html } from "../shared/preact.js";
import { BOX_WIDTH } from "./layout.js";
import { isJoin, rowsOf } from "./plan.js";

/**
 * @typedef {import("./plan.js").Operator} Operator
 * @typedef {import("./layout.js").Layout} Layout
 */

const THINNEST = 1.5;
const THICKEST = 22;
const FEWEST_FOR_THICKEST = 20_000;
const GROUND = 15;

/** @param {{ operators: Operator[], layout: Layout }} props */
export function Edges({ operators, layout }) {
  const mostRows = operators.reduce(
    (most, each) => Math.max(most, rowsOf(each)),
    FEWEST_FOR_THICKEST,
  );
  return html`<svg width=${layout.width} height=${layout.height} aria-hidden="true">
    <g class="profile-ground">
      ${operators.filter(({ onLeaves }) => onLeaves).map((each) => ground(each, layout))}
    </g>
    ${operators.map((each) => edge(each, layout, mostRows))}
  </svg>`;
}

/** @type {(operator: Operator, layout: Layout) => unknown} */
function ground({ id, parent }, { places }) {
  const { x, y, height } = places[id];
  const half = BOX_WIDTH / 2 + GROUND;
  const rect = html`<rect
    x=${x - half}
    y=${y - GROUND}
    width=${2 * half}
    height=${height + 2 * GROUND}
    rx="16"
  />`;
  if (!parent?.onLeaves) return rect;
  const above = places[parent.id];
  const bottom = above.y + above.height;
  const middle = (bottom + y) / 2;
  const [from, to] = [above.x - half, x - half];
  const down = `M${from} ${bottom - 2}C${from} ${middle} ${to} ${middle} ${to} ${y + 2}`;
  const up = `C${x + half} ${middle} ${above.x + half} ${middle} ${above.x + half} ${bottom - 2}`;
  return [rect, html`<path d=${`${down}h${2 * half}${up}z`} />`];
}

/** @type {(operator: Operator, layout: Layout, mostRows: number) => unknown} */
function edge(operator, { places }, mostRows) {
  const { id, parent } = operator;
  if (!parent) return null;
  const from = places[id];
  const to = places[parent.id];
  const x =
    to.x +
    (BOX_WIDTH * (parent.inputs.indexOf(operator) + 1)) / (parent.inputs.length + 1) -
    BOX_WIDTH / 2;
  const y = to.y + to.height;
  const middle = (y + from.y) / 2;
  // Rows differ by many powers of ten, which a cube root keeps visible.
  const width = THINNEST + (THICKEST - THINNEST) * Math.cbrt(rowsOf(operator) / mostRows);
  const role = roleOf(operator, parent);
  const side = from.x < x ? -1 : 1;
  return html`<path
      class="profile-edge"
      d=${`M${from.x} ${from.y + 4}V${from.y}C${from.x} ${middle} ${x} ${middle} ${x} ${y}v-4`}
      stroke-width=${width}
    />
    ${role && html`<text x=${from.x + side * (width / 2 + 8)} y=${from.y - 5} text-anchor=${side < 0 ? "end" : "start"}>${role}</text>`}`;
}

/** @type {(input: Operator, reader: Operator) => string} */
function roleOf(input, reader) {
  const place = reader.inputs.indexOf(input);
  const built = reader.facts.build_side ?? ["second"];
  if (!isJoin(reader) || place > 1 || built.length > 1) return "";
  return place === (built[0] === "first" ? 0 : 1) ? "build" : "probe";
}
