// The only ways in which a name or a value enters SQL.

/**
 * A name, or a qualified one from its parts.
 * @param {...string} parts
 */
export function quoteName(...parts) {
  return parts.map((part) => `\`${part.replaceAll("`", "``")}\``).join(".");
}

/**
 * A string literal that means the same with and without NO_BACKSLASH_ESCAPES.
 * @param {string} text
 */
export function quoteText(text) {
  if (!text.includes("\\")) return `'${text.replaceAll("'", "''")}'`;
  const bytes = [...new TextEncoder().encode(text)];
  return `_utf8mb4 X'${bytes.map((byte) => byte.toString(16).padStart(2, "0")).join("")}'`;
}
