import { session } from "../shared/api.js";
import { Empty, ErrorNotice } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { useLoad } from "../shared/load.js";
import { statementToEdit } from "../shared/navigation.js";
import { html, useEffect, useRef, useState } from "../shared/preact.js";
import { useStore } from "../shared/store.js";
import { completer } from "./completion.js";
import { connection } from "./connection.js";
import { Editor } from "./editor.js";
import { loadAce } from "./libraries.js";
import { Results } from "./results.js";
import { explain, lastRun, profile, runScript } from "./runs.js";
import { availableSamples, Samples } from "./samples.js";
import { useCatalog } from "./schema-tree.js";
import { Sidebar } from "./sidebar.js";
import { mayChangeRows, tokens, withoutPlanWords } from "./statements.js";
import { switchDatabase, Toolbar } from "./toolbar.js";

/**
 * @typedef {import("./runs.js").Run} Run
 * @typedef {{ run: Run, point: ace.Point }} Mark where a run's error is underlined
 */

/** As in the style sheet, where the sidebar then covers the editor. */
const narrow = matchMedia("(max-width: 820px)");

/** @param {{ visible: boolean }} props */
export function QueryPage({ visible }) {
  const { busy, database } = useStore(connection);
  const run = useStore(lastRun);
  const toEdit = useStore(statementToEdit);
  const samples = useCatalog(availableSamples).data ?? [];
  const library = useLoad(() => loadAce().then(() => true), []);
  const host = useRef(/** @type {Element | null} */ (null));
  const [editor, setEditor] = useState(/** @type {Editor | null} */ (null));
  const [mark, setMark] = useState(/** @type {Mark | null} */ (null));
  const [sideOpen, setSideOpen] = useState(!narrow.matches);

  useEffect(() => {
    const follow = () => setSideOpen(!narrow.matches);
    narrow.addEventListener("change", follow);
    return () => narrow.removeEventListener("change", follow);
  }, []);

  useEffect(() => {
    if (!library.data || !host.current) return;
    /** @type {Editor} */
    const created = new Editor(host.current, {
      user: session.value?.user ?? "",
      completer: completer(() => connection.value.database),
      onRun: () => perform(created, runAll, setMark),
      onProfile: () => perform(created, profileOne, setMark),
    });
    setEditor(created);
    return () => created.destroy();
  }, [library.data]);

  useEffect(() => {
    if (!toEdit || !editor || !visible) return;
    statementToEdit.set(null);
    open(toEdit.sql, toEdit.database);
  }, [toEdit, editor, visible]);

  /**
   * @param {string} sql
   * @param {string | null} [wanted] the statement's database
   */
  function open(sql, wanted) {
    if (narrow.matches) setSideOpen(false);
    editor?.open(sql);
    if (wanted && !connection.value.busy) switchDatabase(wanted);
  }

  /** @param {string} text */
  function insert(text) {
    if (narrow.matches) setSideOpen(false);
    editor?.insert(text);
  }

  const blamed = mark?.run === run ? run?.blamed : undefined;
  const place =
    mark &&
    blamed &&
    html`<button
      type="button"
      class="query-place"
      onClick=${() => editor?.select(blamed.offset, blamed.length)}
    >
      Line ${mark.point.row + 1}, column ${mark.point.column + 1}
    </button>`;

  return html`<div class=${sideOpen ? "query with-side" : "query"} aria-busy=${busy || !editor}>
    <h1 class="visually-hidden">Query</h1>
    <${Sidebar} database=${database} samples=${samples} onOpen=${open} onInsert=${insert} />
    <section class="card query-editor" aria-label="Editor">
      <${Toolbar}
        ready=${editor !== null}
        sideOpen=${sideOpen}
        onToggleSide=${() => setSideOpen(!sideOpen)}
        onRun=${() => editor && perform(editor, runAll, setMark)}
        onProfile=${() => editor && perform(editor, profileOne, setMark)}
        onExplain=${() => editor && perform(editor, explainOne, setMark)}
      />
      ${library.error && html`<${ErrorNotice} error=${library.error} />`}
      <div class="editor-frame"><div ref=${host} /></div>
    </section>
    <section class="card query-results" aria-label="Results">
      ${
        run
          ? html`<${Results} key=${run.id} run=${run} place=${place} />`
          : html`<div class="query-welcome">
              <${Empty} title="Run a query">
                Ctrl+Enter or ⌘+Enter runs the selection, or everything. Profile shows why a
                statement is fast or slow.
              <//>
              <${Samples} samples=${samples} onOpen=${open} />
            </div>`
      }
    </section>
  </div>`;
}

/**
 * Starts an action unless one is under way, and underlines its error.
 * @param {Editor} editor
 * @param {(editor: Editor) => Promise<Run | undefined>} action
 * @param {(mark: Mark) => void} onMark
 */
async function perform(editor, action, onMark) {
  if (connection.value.busy) return;
  editor.clearError();
  const { text } = editor;
  const run = await action(editor);
  if (!run?.failure || !run.blamed || editor.text !== text) return;
  onMark({
    run,
    point: editor.markError(run.blamed.offset, run.blamed.length, run.failure.message),
  });
}

/** @param {Editor} editor */
async function runAll(editor) {
  const script = editor.script();
  return tokens(script.text).some(({ text }) => text !== ";") ? runScript(script) : undefined;
}

/** @param {Editor} editor */
async function profileOne(editor) {
  const found = editor.statement();
  if (!found) return;
  const statement = withoutPlanWords(found);
  const question = {
    title: "Profile a statement that changes rows?",
    body: html`<p>Profiling runs the statement. Explain shows its plan without running it.</p>
      <pre class="code">${statement.text}</pre>`,
    action: "Run and profile",
    danger: true,
  };
  if (mayChangeRows(statement.text) && !(await showDialog(question))) return;
  return profile(statement);
}

/** @param {Editor} editor */
async function explainOne(editor) {
  const found = editor.statement();
  return found && explain(withoutPlanWords(found));
}
