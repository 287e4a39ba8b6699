// The Profile page: why the last profiled statement was fast or slow.

import { Button, Empty, Notice, Page } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { saveFile } from "../shared/download.js";
import { link, openInEditor, shownPlan } from "../shared/navigation.js";
import { html, useMemo, useRef, useState } from "../shared/preact.js";
import { useStore } from "../shared/store.js";
import { Details } from "./details.js";
import { Diagram } from "./diagram.js";
import { readPlan } from "./plan.js";
import { byCost, Summary } from "./summary.js";

/** @typedef {import("../shared/navigation.js").Plan} Plan */

/** A plan of more operators gets a whole screen. */
const FITS_BELOW_SUMMARY = 6;

export function ProfilePage() {
  const plan = useStore(shownPlan);
  if (plan) return html`<${Profile} key=${plan.json} plan=${plan} />`;
  return html`<${Page} title="Profile">
    <div class="card">
      <${Empty} title="No profile yet">
        <p>
          Write a statement on the <a href=${link("query")}>Query page</a> and press <b>Profile</b>.
          It runs, and its plan appears here with each operator's time, rows and memory.
        </p>
        <p><b>Explain</b> shows the plan without running it.</p>
        <pre class="code profile-hint">
${"-- In any other client:\nPROFILE SELECT …;\nSHOW PROFILE;"}</pre>
      <//>
    </div>
  <//>`;
}

/** @param {{ plan: Plan }} props */
function Profile({ plan }) {
  const tree = useMemo(() => readPlan(plan), [plan]);
  const [selected, setSelected] = useState(() => byCost(tree.operators)[0]);
  const actions = html`<${Button}
      icon="query"
      onClick=${() => openInEditor(plan.sql, plan.database)}
      >Edit query<//
    >
    <${Button}
      onClick=${() => showDialog({ title: tree.ran ? "SHOW PROFILE JSON" : "EXPLAIN EXTENDED", body: html`<${Source} plan=${plan} />` })}
    >
      ${tree.ran ? "JSON" : "Text"}
    <//>`;
  return html`<${Page}
    title=${tree.ran ? "Profile" : "Plan"}
    hint=${html`<code class="profile-sql" title=${plan.sql}>${plan.sql}</code>`}
    actions=${actions}
  >
    ${
      tree.ran
        ? html`<${Summary} tree=${tree} onSelect=${setSelected} />`
        : html`<${Notice}
            >The statement has not run, so these rows are the optimizer's estimates. Profile it to
            see what happens.<//
          >`
    }
    <div class="profile-main" data-large=${tree.operators.length > FITS_BELOW_SUMMARY || undefined}>
      <section class="card" aria-label="Plan">
        <${Diagram} tree=${tree} selected=${selected} onSelect=${setSelected} />
      </section>
      <${Details} key=${selected.id} operator=${selected} />
    </div>
  <//>`;
}

/** @param {{ plan: Plan }} props */
function Source({ plan: { json, analyzed } }) {
  const text = analyzed ? json : JSON.parse(json).join("\n");
  const block = useRef(/** @type {HTMLElement | null} */ (null));
  const [outcome, setOutcome] = useState("");
  const copy = async () => {
    try {
      await navigator.clipboard.writeText(text);
      setOutcome("Copied");
    } catch {
      // Browsers keep the clipboard from pages that come over plain HTTP.
      if (block.current) getSelection()?.selectAllChildren(block.current);
      setOutcome("Selected: press Ctrl+C to copy");
    }
  };
  return html`<div class="row">
      <${Button} small onClick=${copy}>Copy<//>
      <${Button}
        small
        icon="download"
        onClick=${() => saveFile(analyzed ? "profile.json" : "plan.txt", new Blob([text]))}
        >Download<//
      >
      <span class="muted" role="status">${outcome}</span>
    </div>
    <pre class="code profile-source" ref=${block} tabindex="0">${text}</pre>`;
}
