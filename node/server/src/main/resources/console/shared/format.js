// Figures for people. Each takes a number or a cell, and shows a dash for a missing one.

/** @typedef {number | string | null | undefined} Figure */

const WHOLE = new Intl.NumberFormat("en-US", { maximumFractionDigits: 0 });
const SHORT = new Intl.NumberFormat("en-US", { maximumSignificantDigits: 3 });
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB", "PiB"];

/**
 * @param {(value: number) => string} format
 * @returns {(figure: Figure) => string}
 */
function orDash(format) {
  return (figure) => {
    const value = Number(figure ?? NaN);
    return Number.isFinite(value) ? format(value) : "–";
  };
}

/** 1,234,567 */
export const formatCount = orDash(WHOLE.format);

/** 1.23M */
export const formatCompact = orDash(COMPACT.format);

/** 1.18 MiB */
export const formatBytes = orDash((bytes) => {
  let unit = 0;
  while (Math.abs(bytes) >= 1024 ** (unit + 1) && unit < BYTE_UNITS.length - 1) unit++;
  return `${SHORT.format(bytes / 1024 ** unit)} ${BYTE_UNITS[unit]}`;
});

/** From milliseconds: 420 µs, 12.5 ms, 3.2 s, 4 min 10 s. */
export const formatMillis = orDash((millis) => {
  if (millis === 0) return "0 ms";
  if (millis < 0.9995) return `${SHORT.format(millis * 1000)} µs`;
  if (millis < 999.5) return `${SHORT.format(millis)} ms`;
  if (millis < 59_950) return `${SHORT.format(millis / 1000)} s`;
  const seconds = Math.round(millis / 1000);
  if (seconds < 3600) return `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
  const hours = Math.floor(seconds / 3600);
  if (hours < 24) return `${hours} h ${Math.floor(seconds / 60) % 60} min`;
  return `${Math.floor(hours / 24)} d ${hours % 24} h`;
});

/** From a share of 1. Only none is 0% and only all is 100%. */
export const formatPercent = orDash((share) => {
  if (share > 0 && share < 0.001) return "<0.1%";
  if (share > 0.999 && share < 1) return ">99.9%";
  return `${Number((share * 100).toFixed(1))}%`;
});

/**
 * 1 row, 2,000 rows
 * @param {Figure} count
 * @param {string} one
 */
export function plural(count, one, many = `${one}s`) {
  return `${formatCount(count)} ${Number(count) === 1 ? one : many}`;
}
