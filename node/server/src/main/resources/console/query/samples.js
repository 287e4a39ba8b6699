// Queries for the data of ./dev demo.

import { html } from "../shared/preact.js";
import { columns, databases, tables } from "./catalog.js";

/** @typedef {{ title: string, hint: string, sql: string }} Sample */

const DEMO_DATABASE = "demo";

/** @type {Sample[]} */
const SAMPLES = [
  {
    title: "Most traded symbols",
    hint: "Groups every trade without decoding it",
    sql: `SELECT stock_symbol, COUNT(*) AS trades
FROM trade
GROUP BY stock_symbol
ORDER BY trades DESC, stock_symbol
LIMIT 10`,
  },
  {
    title: "A selective join",
    hint: "Profile it to see the join's keys filter the scan",
    sql: `SELECT c.stock_symbol, COUNT(*) AS trades, ROUND(SUM(t.shares * t.share_price)) AS turnover
FROM trade t
JOIN company c ON c.stock_symbol = t.stock_symbol
WHERE c.sector = 'Energy' AND c.listed_year = 2020
GROUP BY c.stock_symbol
ORDER BY turnover DESC`,
  },
  {
    title: "The first five minutes",
    hint: "Skips the later segments, and makes a line chart",
    sql: `SELECT TIME_BUCKET('5s', trade_time) AS period, SUM(shares) AS shares
FROM trade
WHERE trade_time < '2025-01-06 09:35:00'
GROUP BY period
ORDER BY period`,
  },
  {
    title: "Create a partial index",
    hint: "Indexes only the oldest trades; Storage shows its coverage",
    sql: `CREATE INDEX by_price ON trade (share_price)
WHERE trade_time < '2025-01-06 09:35:00'`,
  },
  {
    title: "Seek by price",
    hint: "Profile it before and after creating the index",
    sql: `SELECT *
FROM trade
WHERE share_price = 16.5 AND trade_time < '2025-01-06 09:35:00'
ORDER BY trade_time`,
  },
];

/** None unless the demo's tables are there. */
export async function availableSamples() {
  if (!(await databases()).includes(DEMO_DATABASE)) return [];
  const names = (await tables(DEMO_DATABASE)).map(({ name }) => name);
  /** @type {(table: string, column: string) => Promise<boolean>} */
  const has = async (table, column) =>
    names.includes(table) &&
    (await columns(DEMO_DATABASE, table)).some(({ name }) => name === column);
  if (!(await has("trade", "share_price"))) return [];
  const hasCompanies = await has("company", "listed_year");
  return SAMPLES.filter(({ sql }) => hasCompanies || !sql.includes("JOIN company"));
}

/** @param {{ samples: Sample[], onOpen: (sql: string, database: string) => void }} props */
export function Samples({ samples, onOpen }) {
  return html`<ul class="query-entries samples">
    ${samples.map(
      ({ title, hint, sql }) =>
        html`<li>
          <button type="button" onClick=${() => onOpen(sql, DEMO_DATABASE)}>
            <strong>${title}</strong><small class="muted">${hint}</small>
          </button>
        </li>`,
    )}
  </ul>`;
}
