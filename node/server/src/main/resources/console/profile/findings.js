// What made an operator fast or slow, in words.

import { formatBytes, formatCompact, formatCount, plural } from "../shared/format.js";
import { ancestorsOf, isJoin, isJoinFilter, segmentsOf, subtreeOf, tableOf } from "./plan.js";

/**
 * @typedef {import("./plan.js").Operator} Operator
 * @typedef {{ operator: Operator, tone: "good" | "warn" | "info", title: string, text: string }} Finding
 */

const FAR_OFF = 10;
const SKEWED = 2;
/** With fewer rows than these, no choice of plan or spread of data costs much. */
const ROWS_TO_MISJUDGE = 1000;
const ROWS_TO_MATTER = 10_000;

/**
 * Warnings come first.
 * @param {Operator[]} operators
 */
export function findingsOf(operators) {
  const rank = { warn: 0, good: 1, info: 2 };
  /** @param {Operator} operator */
  const cost = (operator) => (isJoinFilter(operator) ? operator.inputs[0] : operator).share;
  return operators
    .flatMap((operator) =>
      [spill, estimate, skew, buffered, seeks, sides, skipping, metadata, index].flatMap(
        (check) => {
          const finding = check(operator);
          return finding ? [{ operator, ...finding }] : [];
        },
      ),
    )
    .sort((a, b) => rank[a.tone] - rank[b.tone] || cost(b.operator) - cost(a.operator));
}

/**
 * Actual over expected rows if they are far apart for no reason that the run itself gives.
 * @param {Operator} operator
 */
export function misestimate(operator) {
  const { rows, est_rows: expected } = operator.facts;
  if (rows === undefined || expected === undefined) return null;
  if (Math.abs(rows - expected) < ROWS_TO_MISJUDGE) return null;
  const ratio = Math.max(rows, 1) / Math.max(expected, 1);
  if (ratio < FAR_OFF && ratio > 1 / FAR_OFF) return null;
  return reasonToDiffer(operator) ? null : ratio;
}

/**
 * Why its rows cannot be held against its estimate; empty if they can.
 * @param {Operator} operator
 */
export function reasonToDiffer(operator) {
  const { rows = 0, est_rows: expected = 0 } = operator.facts;
  const above = ancestorsOf(operator);
  const path = [operator, ...above];
  const repeated = path.some(
    (each) =>
      /^(Apply|Recursive)$/.test(each.parent?.name ?? "") && each.parent?.inputs[1] === each,
  );
  if (repeated) return "for one of its runs";
  if (rows >= expected) {
    const copied = operator.name === "Receive" && operator.inputs[0]?.name === "Broadcast";
    return copied ? "for each leaf" : "";
  }
  if (above.some(isJoin) && subtreeOf(operator).some(isJoinFilter)) return "without a join's keys";
  if (operator.parent && isJoinFilter(operator.parent)) return "without a join's keys";
  if (above.some((each) => isJoin(each) && each.facts.build_rows === 0))
    return "if a join had needed it";
  if (above.some(({ name }) => name === "Shared") && rows === 0) return "if it had been read here";
  for (const { name } of above) {
    if (name === "Limit" || name === "TopN") return "without the limit";
    if (name === "Aggregate" || name === "Sort" || name === "Window") break;
  }
  return "";
}

/** @param {Operator} operator */
export function isSkewed({ facts: { skew = 1, rows_read: read = 0 } }) {
  return skew >= SKEWED && read >= ROWS_TO_MATTER;
}

/** @typedef {(operator: Operator) => Omit<Finding, "operator"> | null} Check */

/** @type {Check} */
function spill({ facts }) {
  if (!facts.spilled_bytes) return null;
  return {
    tone: "warn",
    title: `Spilled ${formatBytes(facts.spilled_bytes)}`,
    text: "Its rows did not fit in memory and went to disk. A larger query_memory_limit may avoid that.",
  };
}

/**
 * A wrong estimate is told where it begins, not at each operator that inherits it.
 * @type {Check}
 */
function estimate(operator) {
  const ratio = misestimate(operator);
  if (!ratio || operator.inputs.some(misestimate)) return null;
  const { rows, est_rows: expected } = operator.facts;
  return {
    tone: "warn",
    title:
      ratio > 1
        ? `${formatCompact(Math.round(ratio))}× more rows than expected`
        : "Far fewer rows than expected",
    text: `The optimizer expected ${plural(expected, "row")} and got ${formatCount(rows)}, so the plan above may not be the best.`,
  };
}

/** @type {Check} */
function skew(operator) {
  if (!isSkewed(operator)) return null;
  return {
    tone: "warn",
    title: "Uneven partitions",
    text: `One partition had ${operator.facts.skew}× the mean of the rows read. If that is so for most queries, a shard key with more values would spread the work.`,
  };
}

/** @type {Check} */
function buffered({ name, facts: { rows_buffered: rows = 0, rows_read: read = 0 } }) {
  if (name !== "ColumnStoreScan" || rows < ROWS_TO_MATTER || rows < read / 10) return null;
  return {
    tone: "warn",
    title: `${formatCompact(rows)} rows in the row buffer`,
    text: "No kernel can speed these up. OPTIMIZE TABLE … FLUSH moves them into segments.",
  };
}

/** @type {Check} */
function seeks(operator) {
  const { join_strategy: ways, condition = [] } = operator.facts;
  if (!ways) return null;
  const table = tableOf(operator);
  if (ways.includes("join index")) {
    const {
      rows_read: read = 0,
      rows_picked: picked = 0,
      rows_buffered: buffered = 0,
    } = operator.inputs[0].facts;
    const sentences = [
      `Its build side was small, so it looked those keys up in ${table}.`,
      read > picked + buffered &&
        "Some segments were still read whole, which is faster where many of their rows are wanted.",
      ways.includes("bloom") && "Other keys were applied as a filter.",
    ];
    return {
      tone: "good",
      title: "The join switched to seeks",
      text: sentences.filter(Boolean).join(" "),
    };
  }
  if (ways.every((way) => way === "no keys")) {
    return {
      tone: "good",
      title: "No scan was needed",
      text: `The join's build side was empty, so ${table} was not read.`,
    };
  }
  const why = condition.some((text) => text.endsWith(" join index"))
    ? "It had too many keys to seek each, or the scan had a better index of its own."
    : `No index or sort key of ${table} serves its keys.`;
  const instead = ways.includes("key range")
    ? "Only the range from its least to its greatest key was read."
    : "Its keys filtered the scan, before other columns were decoded.";
  return { tone: "info", title: "The join did not switch to seeks", text: `${why} ${instead}` };
}

/** @type {Check} */
function sides({ facts }) {
  if (!facts.build_side?.includes("first")) return null;
  return {
    tone: "info",
    title: "The sides were swapped",
    text: "The planned build side proved much the larger, so the join started again and built the other.",
  };
}

/** @type {Check} */
function skipping(operator) {
  const { skipped, all } = segmentsOf([operator]);
  if (skipped === 0 || skipped < all / 2) return null;
  return {
    tone: "good",
    title: `Skipped ${formatCount(skipped)} of ${plural(all, "segment")}`,
    text: "Their smallest and largest values, or an index, ruled them out unread.",
  };
}

/** @type {Check} */
function metadata({ facts }) {
  if (!facts.segments_from_metadata) return null;
  return {
    tone: "good",
    title: "Answered from metadata",
    text: `The footers of ${plural(facts.segments_from_metadata, "segment")} held the answer, so their rows were not read.`,
  };
}

/** @type {Check} */
function index({ facts, parent }) {
  if (
    !facts.index ||
    parent?.facts.join_strategy?.some((way) => way === "join index" || way === "key range")
  )
    return null;
  return {
    tone: "good",
    title: `Sought by ${facts.index.join(", ")}`,
    text: `The scan went through the index, and read ${plural(facts.rows_read ?? 0, "row")}.`,
  };
}
