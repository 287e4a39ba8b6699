// All that is known of the selected operator.

import { Badge, Notice } from "../shared/components.js";
import { formatBytes, formatCount, formatMillis, formatPercent, plural } from "../shared/format.js";
import { html } from "../shared/preact.js";
import { findingsOf, reasonToDiffer } from "./findings.js";
import { OPERATORS, readKernel } from "./glossary.js";
import { isJoin, isJoinFilter, rowsOf, segmentsOf, subtreeOf } from "./plan.js";
import { Leaves, Partitions } from "./shares.js";

/** @typedef {import("./plan.js").Operator} Operator */

/** @param {{ operator: Operator }} props */
export function Details({ operator }) {
  const { name, facts, onLeaves } = operator;
  const filters = filtersOf(operator);
  const conditions = filters.flatMap((filter) => filter.facts.condition ?? []);
  const leaves = facts.by_leaf ?? [];
  const place =
    leaves.length > 0
      ? plural(leaves.length, "leaf", "leaves")
      : onLeaves
        ? "leaves"
        : "aggregator";
  return html`<aside
    class="card profile-details"
    data-details
    aria-label="Selected operator"
    tabindex="0"
  >
    <section>
      <header>
        <h2>${name}</h2>
        <${Badge} tone=${onLeaves ? "info" : "neutral"}>${place}<//>
      </header>
      <p class="muted">${OPERATORS[name]}</p>
      ${facts.detail && html`<pre class="code">${facts.detail.replace(/ (?=[a-z]+=\[)/g, "\n")}</pre>`}
      ${findingsOf([...new Set([operator, ...filters])]).map(
        ({ tone, title, text }) =>
          html`<${Notice} tone=${tone}><strong>${title}.</strong> ${text}<//>`,
      )}
    </section>
    ${
      conditions.length > 0 &&
      html`<section>
        <h3>
          ${isJoin(operator) ? "Conditions of the scans that its keys reached" : "Conditions"}
        </h3>
        <ul>
          ${conditions.map((text) => html`<${Condition} text=${text} />`)}
        </ul>
      </section>`
    }
    <section>
      <dl>
        ${figuresOf(operator).map(
          ([label, value]) =>
            html`<dt class="muted">${label}</dt>
              <dd>${value}</dd>`,
        )}
      </dl>
    </section>
    ${
      facts.kernels &&
      html`<section>
        <h3>Kernels</h3>
        <ul>
          ${facts.kernels.map(readKernel).map(
            ({ name, form, meaning }) =>
              html`<li>
                <code>${name}</code> ${form && html`<${Badge}>${form}<//>`}
                <p class="muted">${meaning}</p>
              </li>`,
          )}
        </ul>
      </section>`
    }
    ${facts.by_partition && html`<${Partitions} facts=${facts} />`}
    ${leaves.length > 1 && html`<${Leaves} leaves=${leaves} />`}
  </aside>`;
}

/** @param {{ text: string }} props */
function Condition({ text }) {
  const [, keys, mark] = /^(.*) (bloom|join index)$/s.exec(text) ?? [];
  if (!mark) return html`<li><code>${text}</code></li>`;
  const meaning =
    mark === "bloom" ? "Rows are tested against the join's keys" : "The join's keys can be sought";
  return html`<li><code>${keys}</code> <${Badge} tone="info" title=${meaning}>${mark}<//></li>`;
}

/**
 * The joins' filters that concern it: its own, the one above a scan, or those on a join's keys.
 * @param {Operator} operator
 */
function filtersOf(operator) {
  if (!isJoin(operator))
    return [operator, operator.parent ?? operator].filter(isJoinFilter).slice(0, 1);
  const { build_side: built = [], detail } = operator.facts;
  const keys = detail.split(/keys=\[| = |, |\]/);
  /** @param {string} text */
  const isOnKeys = (text) =>
    text.endsWith(" bloom") &&
    text
      .replace(/ bloom$/, "")
      .split(", ")
      .some((column) => keys.includes(column));
  return built
    .flatMap((side) => subtreeOf(operator.inputs[side === "first" ? 1 : 0]))
    .filter(({ facts }) => facts.condition?.some(isOnKeys));
}

/** @param {Operator} operator */
function figuresOf(operator) {
  const { facts, share } = operator;
  const ran = facts.rows !== undefined;
  const { skipped, fromMetadata, all } = segmentsOf([operator]);
  /** @type {(value: number | undefined, format?: (value: number) => string) => string | false} */
  const known = (value, format = formatCount) => value !== undefined && format(value);
  return [
    ["Time", known(facts.time_ms, (millis) => `${formatMillis(millis)} (${formatPercent(share)})`)],
    ["Rows", ran && formatCount(rowsOf(operator))],
    [
      "Estimate",
      known(
        facts.est_rows,
        (rows) => `${formatCount(rows)} ${ran ? reasonToDiffer(operator) : ""}`,
      ),
    ],
    ["Rows read", known(facts.rows_read)],
    ["Picked by seeks", known(facts.rows_picked)],
    ["Read from memory", known(facts.rows_buffered)],
    ["Skipped as locked", known(facts.rows_skipped)],
    ["Build rows", known(facts.build_rows)],
    ["Peak memory", known(facts.memory_bytes, formatBytes)],
    ["Spilled", known(facts.spilled_bytes, formatBytes)],
    ["Segments scanned", all > 0 && formatCount(facts.segments_scanned ?? 0)],
    ["Segments skipped", all > 0 && `${formatCount(skipped)} of ${formatCount(all)}`],
    ["From metadata", fromMetadata > 0 && plural(fromMetadata, "segment")],
    ["Skew", known(facts.skew, (skew) => `${skew}× the mean`)],
    ["Index", facts.index?.join(", ")],
    ["Index condition", facts.index_condition?.join(", ")],
    ["Encodings", facts.encodings?.join(", ")],
    ["Expressions", facts.expressions?.join(", ")],
  ].filter(([, value]) => value);
}
