// A result as bars or lines.

import { Empty, ErrorNotice, Segments } from "../shared/components.js";
import { formatCount } from "../shared/format.js";
import { useLoad } from "../shared/load.js";
import { html, useEffect, useRef, useState } from "../shared/preact.js";
import { useStore } from "../shared/store.js";
import { theme } from "../shared/theme.js";
import { loadChart } from "./libraries.js";

/**
 * @typedef {{ columns: import("../shared/api.js").Column[],
 *   rows: import("../shared/api.js").Row[] }} Data
 * @typedef {{ type: "bar" | "line", labels: number, series: number[] }} Choice by column index
 */

const MAX_ROWS = { bar: 500, line: 5000 };
const MAX_LABEL_CHARACTERS = 30;
const COLORS = ["--accent", "--info", "--warn", "--violet", "--bad", "--muted"];

/** @param {Data} props */
export function ResultChart({ columns, rows }) {
  const numeric = columns.flatMap(({ kind }, index) => (kind === "number" ? [index] : []));
  const [choice, setChoice] = useState(() => firstChoice(columns, numeric));
  const { type, labels, series } = choice;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const library = useLoad(loadChart, []);
  const shown = Math.min(rows.length, MAX_ROWS[type]);
  useEffect(() => {
    if (!library.data || !canvas.current) return;
    const chart = draw(canvas.current, { columns, rows: rows.slice(0, shown) }, choice);
    return () => chart.destroy();
  }, [library.data, choice, shown, useStore(theme)]);

  if (library.error) return html`<${ErrorNotice} error=${library.error} />`;
  if (numeric.length === 0) {
    return html`<${Empty} title="Nothing to chart">The result has no column of numbers.<//>`;
  }
  /** @param {Partial<Choice>} changes */
  const change = (changes) => setChoice({ ...choice, ...changes });
  /** @param {number} index */
  const toggle = (index) =>
    change({
      series: series.includes(index)
        ? series.filter((other) => other !== index)
        : [...series, index],
    });

  return html`<div class="chart">
    <div class="row chart-choices">
      <${Segments}
        label="Type of chart"
        options=${[
          ["bar", "Bar"],
          ["line", "Line"],
        ]}
        value=${type}
        onChange=${(/** @type {Choice["type"]} */ type) => change({ type })}
      />
      <label class="row">
        <span class="muted">By</span>
        <select
          value=${labels}
          onChange=${(/** @type {{ target: HTMLSelectElement }} */ { target }) => change({ labels: Number(target.value) })}
        >
          ${columns.map(({ name }, index) => html`<option value=${index}>${name}</option>`)}
        </select>
      </label>
      ${numeric.map(
        (index) =>
          html`<label class="chart-series">
            <input
              type="checkbox"
              checked=${series.includes(index)}
              disabled=${series.length === COLORS.length && !series.includes(index)}
              onChange=${() => toggle(index)}
            />
            ${columns[index].name}
          </label>`,
      )}
      ${shown < rows.length && html`<span class="muted">The first ${formatCount(shown)} rows</span>`}
    </div>
    <div class="chart-area">
      <canvas
        ref=${canvas}
        role="img"
        aria-label="Chart of the result, whose values are in the table"
      />
    </div>
  </div>`;
}

/**
 * @param {Data["columns"]} columns
 * @param {number[]} numeric
 * @returns {Choice}
 */
function firstChoice(columns, numeric) {
  const labels = Math.max(
    0,
    columns.findIndex(({ kind }) => kind !== "number"),
  );
  const value = numeric.find((index) => index !== labels) ?? labels;
  return { type: columns[labels].kind === "temporal" ? "line" : "bar", labels, series: [value] };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {Data} data
 * @param {Choice} choice
 */
function draw(canvas, { columns, rows }, { type, labels, series }) {
  /** A canvas needs the color that a variable has in the current theme. */
  const color = (/** @type {string} */ variable) => {
    canvas.style.color = `var(${variable})`;
    return getComputedStyle(canvas).color;
  };
  Chart.defaults.color = color("--muted");
  Chart.defaults.borderColor = color("--border");
  Chart.defaults.font.family = getComputedStyle(canvas).fontFamily;
  const datasets = series.map((index, order) => ({
    label: columns[index].name,
    data: rows.map((row) => (row[index] === null ? null : Number(row[index]))),
    backgroundColor: color(COLORS[order]),
    borderColor: color(COLORS[order]),
    borderWidth: type === "line" ? 2 : 0,
    borderRadius: 3,
    maxBarThickness: 56,
    pointRadius: rows.length > 60 ? 0 : 2.5,
  }));
  return new Chart(canvas, {
    type,
    data: {
      labels: rows.map((row) => label(columns[labels], row[labels])),
      datasets,
    },
    options: {
      animation: false,
      locale: "en-US",
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      plugins: { legend: { display: series.length > 1, labels: { boxWidth: 12 } } },
      scales: {
        x: {
          grid: { display: false },
          ticks: {
            align: type === "line" ? "inner" : "center",
            maxRotation: 0,
            autoSkipPadding: 12,
          },
        },
        y: { border: { display: false }, ticks: { maxTicksLimit: 7 } },
      },
    },
  });
}

/**
 * @param {Data["columns"][number]} column
 * @param {string | null} value
 */
function label({ kind }, value) {
  if (value === null) return "NULL";
  return kind === "temporal" ? value.replace(/\.0+$/, "") : value.slice(0, MAX_LABEL_CHARACTERS);
}
