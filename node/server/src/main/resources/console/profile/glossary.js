// What the names in a profile mean.

/** @type {Record<string, string | undefined>} */
export const OPERATORS = {
  Aggregate: "Groups rows and computes their totals.",
  Apply: "Runs a correlated subquery, its second input, for the rows of its first.",
  Broadcast: "Sends each row to every leaf.",
  ColumnStoreFilter:
    "The conditions of the scan below, with the keys that joins handed down. Their time counts as the scan's.",
  ColumnStoreScan: "Reads a columnstore table's segments and row buffer, and tests its conditions.",
  Expand: "Copies each row once for each grouping set.",
  Filter: "Keeps the rows that meet a condition.",
  Gather:
    "Runs the plan below on the leaves and collects their rows. Its time is that of starting them, not of waiting for their rows.",
  HashJoin: "Builds a table of one input, and probes it with the rows of the other.",
  Limit: "Stops after enough rows.",
  Lock: "Locks the stored rows behind its input.",
  NestedLoopJoin: "Tries every pair of rows, since the join has no equality.",
  Previous: "The rows of a recursion's round before.",
  Project: "Computes and arranges columns.",
  Receive: "Takes the rows that other nodes send.",
  Recursive: "Repeats its second input until that gives no more rows.",
  Repartition: "Sends each row to the leaf that owns its key.",
  RowStoreFilter:
    "The conditions of the scan below, with the keys that joins handed down. Their time counts as the scan's.",
  RowStoreScan: "Reads a rowstore table from memory, and tests its conditions.",
  Shared: "A common table, computed once for all of its readers.",
  Sort: "Sorts all rows.",
  Subquery: "Runs once, before the query, which then uses its result.",
  TopN: "Keeps only the first rows of an order.",
  Union: "Gives the rows of all its inputs.",
  Values: "Rows that the statement itself lists.",
  Window: "Computes window functions over sorted partitions of the rows.",
};

/** @type {Record<string, string | undefined>} */
const KERNELS = {
  "aggregate-by-code": "Totals go into arrays indexed by the keys' codes, with no hashing.",
  count: "Counts rows while it compares their codes.",
  "count-by-code": "Counts packed codes without decoding them.",
  "count-by-run": "One addition for each run of equal values.",
  "filter-code-range": "The constant becomes a range of codes, which are tested without decoding.",
  "filter-code-set": "The condition is evaluated once for each distinct value, not for each row.",
  "filter-compare": "Decoded values are compared with bounds.",
  "filter-expression":
    "The condition is evaluated on each decoded row that is left: the slowest filter.",
  "filter-key-bits": "Codes index a bitmap of a join's keys.",
  "filter-keys": "Decoded keys are tested against a join's bitmap or Bloom filter.",
  "filter-runs": "One test for each run of equal values.",
  "filter-symbols": "LIKE runs on the compressed text.",
  "filter-two-codes": "Two columns are compared by the difference of their codes.",
  "filter-value-range": "Frames of integers that lie out of range are not unpacked.",
  "hash-aggregate": "Groups are found in a hash table of decoded keys.",
  "hash-join": "Partners are found in a hash table.",
  "join-by-array": "Integer keys index an array, with no hashing.",
  "join-by-bitmap": "A key's rank in a bitmap indexes an array, with no hashing.",
  "join-in-blocks": "The other side is read again for each block that fits in memory.",
  "join-in-partitions": "The build side outgrew its memory, so both sides were divided by hash.",
  metadata: "Segments' footers give COUNT, MIN and MAX.",
  "nested-loops": "Every pair of rows is tried.",
  partitioned: "Very many groups are divided by hash, and aggregated a part at a time.",
  "pass-on":
    "Grouping hardly reduced the rows, so they went straight to the leaf that merges them.",
  "subtract-deleted": "Counts all rows, then takes the deleted ones away.",
  "sum-unchecked": "The columns' bounds rule out overflow, so sums are plain 64-bit loops.",
  unpack: "Packed codes are decoded for the rows that passed.",
};

/** @param {string} label such as "count/simd256" */
export function readKernel(label) {
  const [name, twin = ""] = label.split("/");
  return { name, form: twin.replace(/^simd(\d+)$/, "$1-bit SIMD"), meaning: KERNELS[name] };
}
