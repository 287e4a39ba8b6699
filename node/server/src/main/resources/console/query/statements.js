// What the page must know of SQL text without the server.

/**
 * @typedef {{ text: string, start: number }} Excerpt Text, and where in the editor it starts.
 */

const TOKEN = new RegExp(
  [
    /(?<comment>--(?=\s|$).*|#.*|\/\*(?![!+])[^]*?(?:\*\/|$))/,
    /'[^'\\]*(?:\\[^][^'\\]*)*'?/,
    /"[^"\\]*(?:\\[^][^"\\]*)*"?/,
    /`[^`]*(?:``[^`]*)*`?/,
    /[\w$\u0080-\uffff]+/,
    /\S/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

/** Goes by words and not by the grammar, since a statement may be mistyped or inside a string. */
const SECRET =
  /identifi|passw|secret|credential|access_?key|(en|de)crypt|\b(create|alter)\s+user\b|\bgrant\b|:\/\/[^\s/@]*@/i;

/** @param {string} sql */
export function mayHoldSecret(sql) {
  return SECRET.test(sql);
}

/**
 * Words, quoted texts and signs, without comments.
 * @param {string} sql
 * @returns {Excerpt[]}
 */
export function tokens(sql) {
  return [...sql.matchAll(TOKEN)]
    .filter((match) => match.groups?.comment === undefined)
    .map((match) => ({ text: match[0], start: match.index }));
}

/**
 * What stands between semicolons.
 * @param {Excerpt} script
 * @returns {Excerpt[]}
 */
export function statements(script) {
  /** @type {{ from: number, to: number }[]} */
  const spans = [];
  let ended = true;
  for (const { text, start } of tokens(script.text)) {
    if (text !== ";") {
      if (ended) spans.push({ from: start, to: start });
      spans[spans.length - 1].to = start + text.length;
    }
    ended = text === ";";
  }
  return spans.map(({ from, to }) => ({
    text: script.text.slice(from, to),
    start: script.start + from,
  }));
}

/**
 * The last statement that starts by an offset, or else the first.
 * @param {string} text
 * @param {number} offset
 * @returns {Excerpt | undefined}
 */
export function statementAt(text, offset) {
  const all = statements({ text, start: 0 });
  return all.findLast(({ start }) => start <= offset) ?? all[0];
}

/**
 * @param {Excerpt} statement
 * @returns {Excerpt} without a leading PROFILE or EXPLAIN
 */
export function withoutPlanWords({ text, start }) {
  const first = tokens(text).find((token) => !/^(profile|explain|extended)$/i.test(token.text));
  return { text: text.slice(first?.start), start: start + (first?.start ?? 0) };
}

/** @param {string} sql */
export function mayChangeRows(sql) {
  const words = tokens(sql).map(({ text }) => text.toLowerCase());
  // INSERT and REPLACE are also functions, and FOR UPDATE only locks.
  return (
    ["insert", "replace"].includes(words[0]) ||
    words.some((word, at) => word === "delete" || (word === "update" && words[at - 1] !== "for"))
  );
}
