import { ClusterPage } from "../cluster/page.js";
import { ProfilePage } from "../profile/page.js";
import { connection } from "../query/connection.js";
import { discardDraft } from "../query/editor.js";
import { QueryPage } from "../query/page.js";
import { session, signOut } from "../shared/api.js";
import { Button, ErrorNotice } from "../shared/components.js";
import { showDialog } from "../shared/dialog.js";
import { Icon } from "../shared/icons.js";
import { link, route } from "../shared/navigation.js";
import { html, useEffect, useErrorBoundary, useRef } from "../shared/preact.js";
import { useStore } from "../shared/store.js";
import { switchTheme, theme } from "../shared/theme.js";
import { StoragePage } from "../storage/page.js";
import { WorkloadPage } from "../workload/page.js";
import { SignIn } from "./sign-in.js";

const PAGES = [
  { name: "query", title: "Query", icon: "query", view: QueryPage },
  { name: "profile", title: "Profile", icon: "profile", view: ProfilePage },
  { name: "cluster", title: "Cluster", icon: "cluster", view: ClusterPage },
  { name: "storage", title: "Storage", icon: "database", view: StoragePage },
  { name: "workload", title: "Workload", icon: "workload", view: WorkloadPage },
];
const [QUERY] = PAGES;

export function App() {
  const current = useStore(session);
  const firstUser = useRef(current?.user);
  firstUser.current ??= current?.user;
  if (!current) return html`<${SignIn} expired=${firstUser.current !== undefined} />`;
  if (current.user === firstUser.current) return html`<${Console} user=${current.user} />`;
  // Nothing that one account has loaded may stay for the next.
  location.reload();
  return null;
}

/** @param {{ user: string }} props */
function Console({ user }) {
  const { page, parameters } = useStore(route);
  const dark = useStore(theme) === "dark";
  const shown = PAGES.find(({ name }) => name === page) ?? QUERY;
  useEffect(() => void (document.title = `${shown.title} · Teraleaf`), [shown]);

  // The Query page stays while others show, with its editor and its running statement.
  return html`<header class="top">
      <span class="brand"><img src="/console/shell/leaf.svg" alt="" />Teraleaf</span>
      <nav aria-label="Pages">
        ${PAGES.map(
          ({ name, title, icon }) =>
            html`<a href=${link(name)} aria-current=${name === shown.name ? "page" : undefined}>
              <${Icon} name=${icon} />${title}
            </a>`,
        )}
      </nav>
      <div class="account">
        <span class="muted" title=${user}>${user}</span>
        <${Button}
          kind="quiet"
          icon=${dark ? "sun" : "moon"}
          title=${dark ? "Switch to the light theme" : "Switch to the dark theme"}
          onClick=${switchTheme}
        />
        <${Button} kind="quiet" icon="leave" title="Sign out" onClick=${leave} />
      </div>
    </header>
    <main data-page="query" hidden=${shown !== QUERY}>
      <${QueryPage} visible=${shown === QUERY} />
    </main>
    ${
      shown !== QUERY &&
      html`<main data-page=${shown.name} key=${shown.name}>
        <${Guarded}><${shown.view} parameters=${parameters} /><//>
      </main>`
    }`;
}

/**
 * Keeps a page's fault from taking the editor with it.
 * @param {{ children: import("../shared/preact.js").Content }} props
 */
function Guarded({ children }) {
  const [error] = useErrorBoundary();
  useEffect(() => void (error && console.error(error)), [error]);
  return error ? html`<div class="page"><${ErrorNotice} error=${error} /></div>` : children;
}

async function leave() {
  const question = {
    title: "Sign out?",
    body: "The editor's open transaction will be rolled back.",
    action: "Sign out",
    danger: true,
  };
  if (connection.value.inTransaction && !(await showDialog(question))) return;
  try {
    await signOut();
    discardDraft();
    session.set(null);
    location.replace("/");
  } catch (error) {
    if (session.value)
      showDialog({ title: "Not signed out", body: html`<${ErrorNotice} error=${error} />` });
  }
}
