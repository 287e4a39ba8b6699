// What may be typed at the cursor.

import * as catalog from "./catalog.js";
import { statementAt, tokens } from "./statements.js";

/**
 * @typedef {{ database: string, table: string, alias: string | undefined }} Source
 * @typedef {{ name: string, meta: string }} Named
 */

const MAX_SOURCES = 16;
const BEFORE_TABLE = /^(from|join|into|update|table)$/i;
const RANKS = { columns: 4, tables: 3, databases: 2, keywords: 1, functions: 0 };

/**
 * @param {() => string | null} currentDatabase
 * @returns {ace.Completer}
 */
export function completer(currentDatabase) {
  return {
    identifierRegexps: [/[\w$\u0080-\uffff]/],
    triggerCharacters: ["."],
    getCompletions(editor, session, at, prefix, answer) {
      const offset = session.doc.positionToIndex(at) - prefix.length;
      // A failure must not interrupt typing, and the schema tree reports the same one.
      completions(editor.getValue(), offset, currentDatabase())
        .catch(() => [])
        .then((found) => answer(null, found));
    },
  };
}

/**
 * @param {string} text
 * @param {number} offset where the word starts
 * @param {string | null} database
 * @returns {Promise<ace.Completion[]>}
 */
async function completions(text, offset, database) {
  const { text: statement = "", start = 0 } = statementAt(text, offset) ?? {};
  const words = tokens(statement);
  const at = words.findLastIndex((word) => start + word.start < offset);
  const previous = words[at];
  const isInsideQuotes = previous && start + previous.start + previous.text.length > offset;
  if (isInsideQuotes) return [];

  const [spell, databases] = await Promise.all([catalog.nameSpeller(), catalog.databases()]);
  const names = words.map((word) => unquote(word.text));
  const sources = await sourcesOf(names, databases, database);
  /** @type {(found: Named[], score: number) => ace.Completion[]} */
  const offer = (found, score) =>
    found.map(({ name, meta }) => ({ caption: name, value: spell(name), meta, score }));

  if (previous?.text === ".") {
    const owner = names[at - 1];
    const owners = sources.filter(({ table, alias }) => owner === alias || owner === table);
    if (owners.length > 0) return offer(await columnsOf(owners), RANKS.columns);
    return databases.includes(owner) ? offer(await tablesOf(owner), RANKS.tables) : [];
  }
  const places = [
    ...offer(await tablesOf(database), RANKS.tables),
    ...offer(
      databases.map((name) => ({ name, meta: "database" })),
      RANKS.databases,
    ),
  ];
  if (BEFORE_TABLE.test(previous?.text ?? "")) return places;

  const [keywords, functions] = await Promise.all([catalog.keywords(), catalog.functions()]);
  /** @type {(meta: string, score: number) => (word: string) => ace.Completion} */
  const asWord = (meta, score) => (word) => ({ caption: word, value: word, meta, score });
  return [
    ...offer(await columnsOf(sources), RANKS.columns),
    ...places,
    ...[...keywords.keys()].map(asWord("keyword", RANKS.keywords)),
    ...functions.filter((name) => !keywords.has(name)).map(asWord("function", RANKS.functions)),
  ];
}

/**
 * The tables that a statement's words name.
 * @param {string[]} names
 * @param {string[]} databases
 * @param {string | null} current
 */
async function sourcesOf(names, databases, current) {
  /** @type {Source[]} */
  const sources = [];
  for (const [at, table] of names.entries()) {
    if (!BEFORE_TABLE.test(names[at - 1]) && !/^[,.]$/.test(names[at - 1])) continue;
    const database = names[at - 1] === "." ? names[at - 2] : current;
    if (database === null || !databases.includes(database)) continue;
    if (!(await catalog.tables(database)).some(({ name }) => name === table)) continue;
    sources.push({ database, table, alias: names[/^as$/i.test(names[at + 1]) ? at + 2 : at + 1] });
    if (sources.length === MAX_SOURCES) break;
  }
  return sources;
}

/** @param {Source[]} sources */
async function columnsOf(sources) {
  const found = await Promise.all(
    sources.map(({ database, table }) => catalog.columns(database, table)),
  );
  return found.flat().map(({ name, type }) => ({ name, meta: type }));
}

/** @param {string | null} database */
async function tablesOf(database) {
  const found = database === null ? [] : await catalog.tables(database);
  return found.map(({ name, isView }) => ({ name, meta: isView ? "view" : "table" }));
}

/** @param {string} word */
function unquote(word) {
  return word.startsWith("`") ? word.slice(1, -1).replaceAll("``", "`") : word;
}
