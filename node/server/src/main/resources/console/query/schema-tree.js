// Databases, their tables and their columns, each level loaded when it opens.

import { Await, Button } from "../shared/components.js";
import { Icon } from "../shared/icons.js";
import { useLoad } from "../shared/load.js";
import { html, useEffect, useState } from "../shared/preact.js";
import { useStore } from "../shared/store.js";
import * as catalog from "./catalog.js";

/**
 * @typedef {import("../shared/preact.js").Content} Content
 * @typedef {{ onInsert: (text: string) => void,
 *   onOpen: (sql: string, database: string) => void }} Actions
 */

/**
 * Loads from the catalog, again after each refresh, during which the last answer stays.
 * @template T
 * @param {() => Promise<T>} load
 */
export function useCatalog(load) {
  const loaded = useLoad(load, []);
  const version = useStore(catalog.catalogVersion);
  useEffect(() => void (version > 0 && loaded.reload()), [version]);
  return loaded;
}

/** @param {Actions & { current: string | null }} props */
export function SchemaTree({ current, onInsert, onOpen }) {
  /** @type {(database: string, table: string) => Content} */
  const columns = (database, table) =>
    html`<${Level} load=${() => catalog.columns(database, table)} none="No columns">
      ${(/** @type {{ name: string, type: string }} */ { name, type }) =>
        html`<li key=${name} class="tree-row">
          <button
            type="button"
            title=${`Insert ${name}`}
            onClick=${async () => onInsert((await catalog.nameSpeller())(name))}
          >
            <span class="tree-name">${name}</span><small class="muted">${type}</small>
          </button>
        </li>`}
    <//>`;

  /** @type {(database: string, table: string) => Promise<void>} */
  const preview = async (database, table) =>
    onOpen(`SELECT * FROM ${(await catalog.nameSpeller())(table)} LIMIT 100`, database);

  /** @type {(database: string) => Content} */
  const tables = (database) =>
    html`<${Level} load=${() => catalog.tables(database)} none="No tables">
      ${(/** @type {{ name: string, isView: boolean }} */ { name, isView }) =>
        html`<${Branch}
          key=${name}
          name=${name}
          icon="table"
          note=${isView && "view"}
          action=${html`<${Button} small kind="quiet" icon="query" title=${`Query ${name}`} onClick=${() => preview(database, name)} />`}
        >
          ${columns(database, name)}
        <//>`}
    <//>`;

  return html`<div class="tree">
    <${Level} load=${catalog.databases} none="No databases">
      ${(/** @type {string} */ name) =>
        html`<${Branch} key=${name} name=${name} icon="database" current=${name === current}
          >${tables(name)}<//
        >`}
    <//>
  </div>`;
}

/**
 * @template T
 * @param {{ load: () => Promise<T[]>, none: string, children: (item: T) => Content }} props
 */
function Level({ load, none, children }) {
  return html`<${Await} from=${useCatalog(load)}>
    ${(/** @type {T[]} */ items) =>
      html`<ul>
        ${items.length > 0 ? items.map(children) : html`<li class="tree-none muted">${none}</li>`}
      </ul>`}
  <//>`;
}

/**
 * @param {{ name: string, icon: string, note?: Content, current?: boolean, action?: Content,
 *   children: Content }} props
 */
function Branch({ name, icon, note, current = false, action, children }) {
  const [toggled, setToggled] = useState(/** @type {boolean | undefined} */ (undefined));
  const open = toggled ?? current;
  return html`<li>
    <div class="tree-row">
      <button
        type="button"
        title=${name}
        aria-expanded=${open}
        aria-current=${current || undefined}
        onClick=${() => setToggled(!open)}
      >
        <${Icon} name="chevron" /><${Icon} name=${icon} />
        <span class="tree-name">${name}</span>
        ${note && html`<small class="muted">${note}</small>`}
      </button>
      ${action}
    </div>
    ${open && children}
  </li>`;
}
