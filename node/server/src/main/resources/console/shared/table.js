import { Button, Empty } from "./components.js";
import { formatCount } from "./format.js";
import { html, useState } from "./preact.js";

/**
 * @template R
 * @typedef {object} TableColumn
 * @property {string} title
 * @property {(row: R) => import("./preact.js").Content} cell
 * @property {boolean} [numeric] aligns right, and sorts the largest first
 * @property {(row: R) => number | string} [sortBy] lets the user sort by the column
 * @property {string} [class]
 */

/** @typedef {{ title: string, descending: boolean }} Order */

/**
 * A listing, which scrolls sideways where it does not fit. One of many rows needs a `pageSize`.
 * @template R
 * @param {{ label: string, columns: TableColumn<R>[], rows: R[], empty?: string,
 *   rowKey?: (row: R) => unknown, pageSize?: number, ordering?: [Order, (order: Order) => void]
 * }} props `ordering` is a state of the caller's, for one whose query depends on the order
 */
export function Table({
  label,
  columns,
  rows,
  empty = "Nothing to show",
  rowKey,
  pageSize,
  ordering,
}) {
  const [wantedPage, setPage] = useState(0);
  const ownOrdering = useState({ title: "", descending: false });
  const [order, setOrder] = ordering ?? ownOrdering;
  if (rows.length === 0) return html`<${Empty} title=${empty} />`;

  const sortBy = columns.find(({ title }) => title === order.title)?.sortBy;
  const sign = order.descending ? -1 : 1;
  const sorted = sortBy ? [...rows].sort((a, b) => sign * compare(sortBy(a), sortBy(b))) : rows;
  const size = pageSize ?? rows.length;
  const page = Math.min(wantedPage, Math.ceil(rows.length / size) - 1);
  const end = Math.min(rows.length, (page + 1) * size);
  const classes = columns.map(
    (column) => `${column.numeric ? "numeric" : ""} ${column.class ?? ""}`,
  );

  /** @type {(column: TableColumn<R>, index: number) => unknown} */
  const header = ({ title, numeric = false, sortBy }, index) => {
    const current = sortBy && title === order.title;
    const sort = () => {
      setOrder({ title, descending: current ? !order.descending : numeric });
      setPage(0);
    };
    const direction = order.descending ? "descending" : "ascending";
    return html`<th
      scope="col"
      class=${classes[index]}
      aria-sort=${current ? direction : undefined}
    >
      ${sortBy ? html`<button type="button" onClick=${sort}>${title}</button>` : title}
    </th>`;
  };

  return html`<div class="table-scroll" role="region" aria-label=${label} tabindex="0">
      <table class="table">
        <thead>
          <tr>
            ${columns.map(header)}
          </tr>
        </thead>
        <tbody>
          ${sorted.slice(page * size, end).map(
            (row) =>
              html`<tr key=${rowKey?.(row)}>
                ${columns.map(({ cell }, index) => html`<td class=${classes[index]}>${cell(row)}</td>`)}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>
    ${
      rows.length > size &&
      html`<div class="row table-pages">
        <span class="muted"
          >${formatCount(page * size + 1)}–${formatCount(end)} of ${formatCount(rows.length)}</span
        >
        <${Button} small disabled=${page === 0} onClick=${() => setPage(page - 1)}>Previous<//>
        <${Button} small disabled=${end === rows.length} onClick=${() => setPage(page + 1)}>Next<//>
      </div>`
    }`;
}

/**
 * @param {number | string} a
 * @param {number | string} b
 */
function compare(a, b) {
  return typeof a === "number" && typeof b === "number"
    ? a - b
    : String(a).localeCompare(String(b), "en", { numeric: true });
}
