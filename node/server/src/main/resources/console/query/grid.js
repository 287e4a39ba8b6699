// A result's rows, of which only the cells in view exist as elements.

import { showDialog } from "../shared/dialog.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../shared/preact.js";

/**
 * @typedef {import("../shared/api.js").Column} Column
 * @typedef {import("../shared/api.js").Row} Row
 */

// In pixels. The style sheet has the same heights.
const ROW_HEIGHT = 28;
const HEADER_HEIGHT = 44;
const CHARACTER_WIDTH = 7.7;
const CELL_PADDING = 26;

/** How much wider a capital is in the header, whose font is proportional. */
const CAPITAL_EXTRA = 0.3;
const SPARE_ROWS = 8;
const MEASURED_ROWS = 200;
const MAX_TYPE_CHARACTERS = 14;
const MAX_CHARACTERS = 48;
/** A lone column is often a plan or a definition. */
const MAX_CHARACTERS_ALONE = 400;

/**
 * Where each column starts, and where the last ends. Row numbers come before the first.
 * @param {Column[]} columns
 * @param {Row[]} rows
 */
function columnEdges(columns, rows) {
  const most = columns.length === 1 ? MAX_CHARACTERS_ALONE : MAX_CHARACTERS;
  const sample = [...rows.slice(0, MEASURED_ROWS), ...rows.slice(-MEASURED_ROWS)];
  const pixels = (/** @type {number} */ length) =>
    Math.ceil(length * CHARACTER_WIDTH) + CELL_PADDING;
  const edges = [pixels(String(rows.length).length)];
  columns.forEach(({ name, type }, index) => {
    const lengths = sample.map((row) => (row[index] ?? "NULL").length);
    const capitals = name.replace(/[^A-Z]/g, "").length;
    const longest = Math.max(
      name.length + capitals * CAPITAL_EXTRA,
      Math.min(type.length, MAX_TYPE_CHARACTERS),
      ...lengths,
    );
    edges.push(edges[index] + pixels(Math.min(longest, most)));
  });
  return edges;
}

/**
 * @param {number} from
 * @param {number} to exclusive
 */
function range(from, to) {
  return Array.from({ length: Math.max(0, to - from) }, (_, index) => from + index);
}

/**
 * @param {Column} column
 * @param {string | null} value
 */
function showValue({ name, type }, value) {
  const body = html`<p class="muted">${type}</p>
    <pre class=${value === null ? "code grid-null" : "code"}>${value ?? "NULL"}</pre>`;
  showDialog({ title: name, body });
}

/** @param {{ columns: Column[], rows: Row[] }} props `rows` may grow between renderings */
export function Grid({ columns, rows }) {
  const scroller = useRef(/** @type {HTMLElement | null} */ (null));
  const [view, setView] = useState({ top: 0, left: 0, width: 0, height: 0 });
  const [active, setActive] = useState({ row: 0, column: 0 });
  const edges = useMemo(() => columnEdges(columns, rows), [columns, rows.length]);

  function measure() {
    if (!scroller.current) return;
    const { scrollTop, scrollLeft, clientWidth, clientHeight } = scroller.current;
    setView({ top: scrollTop, left: scrollLeft, width: clientWidth, height: clientHeight });
  }
  useLayoutEffect(() => {
    const observer = new ResizeObserver(measure);
    if (scroller.current) observer.observe(scroller.current);
    return () => observer.disconnect();
  }, []);

  /** @param {{ row: number, column: number }} wanted */
  function moveTo(wanted) {
    const row = Math.max(0, Math.min(wanted.row, rows.length - 1));
    const column = Math.max(0, Math.min(wanted.column, columns.length - 1));
    setActive({ row, column });
    const bottom = HEADER_HEIGHT + (row + 1) * ROW_HEIGHT;
    scroller.current?.scrollTo(
      Math.min(Math.max(view.left, edges[column + 1] - view.width), edges[column] - edges[0]),
      Math.min(Math.max(view.top, bottom - view.height), row * ROW_HEIGHT),
    );
  }

  /** @param {KeyboardEvent} event */
  function onKeyDown(event) {
    if (rows.length === 0 || event.altKey) return;
    const { row, column } = active;
    const page = Math.floor((view.height - HEADER_HEIGHT) / ROW_HEIGHT);
    const far = event.ctrlKey || event.metaKey;
    const target = {
      ArrowUp: { row: row - 1, column },
      ArrowDown: { row: row + 1, column },
      ArrowLeft: { row, column: column - 1 },
      ArrowRight: { row, column: column + 1 },
      PageUp: { row: row - page, column },
      PageDown: { row: row + page, column },
      Home: { row: far ? 0 : row, column: 0 },
      End: { row: far ? rows.length : row, column: columns.length },
    }[event.key];
    if (target) moveTo(target);
    else if (event.key === "Enter") showValue(columns[column], rows[row][column]);
    else return;
    event.preventDefault();
  }

  useLayoutEffect(() => {
    /** @param {ClipboardEvent} event */
    function copyCell(event) {
      if (document.activeElement !== scroller.current || rows.length === 0) return;
      event.clipboardData?.setData("text/plain", rows[active.row][active.column] ?? "NULL");
      event.preventDefault();
    }
    document.addEventListener("copy", copyCell);
    return () => document.removeEventListener("copy", copyCell);
  }, [active]);

  const shownRows = range(
    Math.max(0, Math.floor(view.top / ROW_HEIGHT) - SPARE_ROWS),
    Math.min(rows.length, Math.ceil((view.top + view.height) / ROW_HEIGHT) + SPARE_ROWS),
  );
  const shownColumns = range(0, columns.length).filter(
    (column) =>
      edges[column + 1] > view.left - view.width / 2 &&
      edges[column] < view.left + view.width * 1.5,
  );
  /** @param {number} column */
  const place = (column) => ({
    key: column,
    "aria-colindex": column + 1,
    "data-kind": columns[column].kind,
    style: { left: `${edges[column]}px`, width: `${edges[column + 1] - edges[column]}px` },
  });
  const numberStyle = { width: `${edges[0]}px` };

  /**
   * @param {number} row
   * @param {number} column
   */
  function cell(row, column) {
    const value = rows[row][column];
    const isActive = row === active.row && column === active.column;
    const tooLong =
      (value?.length ?? 0) * CHARACTER_WIDTH > edges[column + 1] - edges[column] - CELL_PADDING;
    const open = () => showValue(columns[column], value);
    return html`<div
      role="gridcell"
      ...${place(column)}
      id=${isActive ? "grid-active" : undefined}
      class=${value === null ? "grid-null" : tooLong ? "grid-long" : undefined}
      onClick=${() => (setActive({ row, column }), tooLong && open())}
      onDblClick=${tooLong ? undefined : open}
    >
      ${value?.slice(0, MAX_CHARACTERS_ALONE + 1).replace(/\r?\n/g, "↵") ?? "NULL"}
    </div>`;
  }

  return html`<div
    class="grid"
    role="grid"
    aria-label="Result"
    aria-readonly="true"
    aria-rowcount=${rows.length + 1}
    aria-colcount=${columns.length}
    aria-activedescendant="grid-active"
    tabindex="0"
    ref=${scroller}
    onScroll=${measure}
    onKeyDown=${onKeyDown}
  >
    <div
      role="rowgroup"
      style=${{ width: `${edges.at(-1)}px`, height: `${HEADER_HEIGHT + rows.length * ROW_HEIGHT}px` }}
    >
      <div role="row" aria-rowindex="1" class="grid-header">
        <span class="grid-number" style=${numberStyle} aria-hidden="true" />
        ${shownColumns.map((column) => {
          const { name, type } = columns[column];
          return html`<div role="columnheader" ...${place(column)} title=${`${name} ${type}`}>
            ${name}<small>${type.toLowerCase()}</small>
          </div>`;
        })}
      </div>
      ${shownRows.map(
        (row) =>
          html`<div
            role="row"
            key=${row}
            aria-rowindex=${row + 2}
            class="grid-row"
            style=${{ top: `${HEADER_HEIGHT + row * ROW_HEIGHT}px` }}
          >
            <span class="grid-number" style=${numberStyle} aria-hidden="true">${row + 1}</span>
            ${shownColumns.map((column) => cell(row, column))}
          </div>`,
      )}
    </div>
  </div>`;
}
