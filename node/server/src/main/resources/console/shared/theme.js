import { recall, remember } from "./saved.js";
import { Store } from "./store.js";

const systemIsDark = matchMedia("(prefers-color-scheme: dark)");

/** The system's theme, unless the user chose the other. */
export const theme = new Store(/** @type {"light" | "dark"} */ ("light"));

/** @param {unknown} choice */
function apply(choice) {
  const dark = choice === null ? systemIsDark.matches : choice === "dark";
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  theme.set(dark ? "dark" : "light");
}

export function switchTheme() {
  const next = theme.value === "dark" ? "light" : "dark";
  remember("theme", (next === "dark") === systemIsDark.matches ? null : next);
  apply(next);
}

apply(recall("theme"));
systemIsDark.addEventListener("change", () => apply(recall("theme")));
