import { recall, remember } from "../shared/saved.js";
import { mayHoldSecret, statementAt, statements } from "./statements.js";

/** @typedef {import("./statements.js").Excerpt} Excerpt */

const MAX_SAVED_CHARACTERS = 200_000;

/**
 * Outlives the editor, so that signing in again loses nothing, and a reload nothing but secrets.
 * @type {string | undefined}
 */
let draft;
let draftKey = "";

addEventListener("pagehide", () => {
  if (draft === undefined) return;
  const keep = draft.length <= MAX_SAVED_CHARACTERS && !mayHoldSecret(draft);
  remember(draftKey, keep ? draft : null, "sessionStorage");
});

/** Forgets the text, for signing out. */
export function discardDraft() {
  remember(draftKey, null, "sessionStorage");
  draft = undefined;
}

/** Ace, in terms of offsets. It must have been loaded. */
export class Editor {
  #ace;
  #completion;
  /** @type {number | undefined} */
  #errorMarker;

  /**
   * @param {Element} element
   * @param {{ user: string, completer: ace.Completer, onRun: () => void,
   *   onProfile: () => void }} options
   */
  constructor(element, { user, completer, onRun, onProfile }) {
    this.#ace = ace.edit(element, {
      mode: "ace/mode/mysql",
      theme: { cssClass: "editor-theme" },
      newLineMode: "unix",
      tabSize: 2,
      wrap: true,
      useWorker: false,
      showPrintMargin: false,
      showFoldWidgets: false,
      displayIndentGuides: false,
      enableBasicAutocompletion: true,
      enableLiveAutocompletion: true,
      enableKeyboardAccessibility: true,
      textInputAriaLabel: "SQL",
      placeholder: "Type SQL here",
    });
    this.#ace.renderer.setScrollMargin(8, 8);
    this.#ace.completers = [completer];
    this.#completion = ace.require("ace/autocomplete").Autocomplete.for(this.#ace);
    // Enter starts a new line unless the user has chosen a suggestion. Tab takes the first.
    this.#completion.autoSelect = false;
    this.#completion.keyboardHandler.bindKey("Tab", () => {
      if (this.#completion.popup.getRow() < 0) this.#completion.goTo("down");
      return this.#completion.insertMatch();
    });
    // These would load parts of Ace that are not bundled.
    this.#ace.commands.removeCommands([
      "showSettingsMenu",
      "openCommandPalette",
      "gotoline",
      "goToNextError",
      "goToPreviousError",
    ]);
    this.#bind("Enter", onRun);
    this.#bind("Shift-Enter", onProfile);

    draftKey = `draft.${user}`;
    draft ??= String(recall(draftKey, "sessionStorage") ?? "");
    this.#ace.session.setValue(draft);
    this.#ace.on("change", () => {
      draft = this.text;
      this.clearError();
    });
  }

  get text() {
    return this.#ace.getValue();
  }

  /** @returns {Excerpt} the selection, or else everything */
  script() {
    const [start, end] = this.#selection();
    return start === end
      ? { text: this.text, start: 0 }
      : { text: this.text.slice(start, end), start };
  }

  /** @returns {Excerpt | undefined} the selection's first, or else the one at the cursor */
  statement() {
    const [start, end] = this.#selection();
    return start === end ? statementAt(this.text, start) : statements(this.script())[0];
  }

  /** @param {string} text */
  insert(text) {
    this.#ace.insert(text);
    this.#ace.focus();
  }

  /**
   * Selects a statement, after adding it at the end unless it is there.
   * @param {string} sql
   */
  open(sql) {
    const trimmed = sql.replace(/\r\n?/g, "\n").trim();
    const text = trimmed.endsWith(";") ? trimmed : `${trimmed};`;
    if (!this.text.includes(text)) {
      const gap = this.text.trim() ? (this.text.endsWith("\n") ? "\n" : "\n\n") : "";
      this.#ace.session.insert(this.#point(this.text.length), `${gap}${text}\n`);
    }
    this.select(this.text.lastIndexOf(text), text.length);
  }

  /**
   * @param {number} offset
   * @param {number} length
   */
  select(offset, length) {
    const range = this.#range(offset, length);
    this.#ace.selection.setRange(range);
    this.#reveal(range);
    this.#ace.focus();
  }

  /**
   * Underlines an error until the text changes.
   * @param {number} offset
   * @param {number} length
   * @param {string} message
   * @returns {ace.Point} where it starts
   */
  markError(offset, length, message) {
    this.clearError();
    // Something missing at the end has no length.
    const range =
      length > 0 ? this.#range(offset, length) : this.#range(Math.max(0, offset - 1), 1);
    this.#errorMarker = this.#ace.session.addMarker(range, "editor-error", "text");
    this.#ace.session.setAnnotations([{ row: range.start.row, text: message, type: "error" }]);
    this.#reveal(range);
    return this.#point(offset);
  }

  clearError() {
    if (this.#errorMarker === undefined) return;
    this.#ace.session.removeMarker(this.#errorMarker);
    this.#ace.session.setAnnotations([]);
    this.#errorMarker = undefined;
  }

  destroy() {
    this.#ace.destroy();
  }

  /**
   * @param {string} key pressed with Ctrl or Command
   * @param {() => void} action
   */
  #bind(key, action) {
    this.#ace.commands.addCommand({
      name: key,
      bindKey: { win: `Ctrl-${key}`, mac: `Command-${key}|Ctrl-${key}` },
      exec: () => {
        this.#completion.detach();
        action();
      },
    });
  }

  /** @param {ace.Range} range whose start wins if not all of it fits */
  #reveal({ start, end }) {
    this.#ace.resize(true);
    this.#ace.renderer.scrollCursorIntoView(end);
    this.#ace.renderer.scrollCursorIntoView(start);
  }

  #selection() {
    const { start, end } = this.#ace.selection.getRange();
    return [start, end].map((point) => this.#ace.session.doc.positionToIndex(point));
  }

  /** @param {number} offset */
  #point(offset) {
    return this.#ace.session.doc.indexToPosition(Math.min(offset, this.text.length));
  }

  /**
   * @param {number} offset
   * @param {number} length
   */
  #range(offset, length) {
    return ace.Range.fromPoints(this.#point(offset), this.#point(offset + length));
  }
}
