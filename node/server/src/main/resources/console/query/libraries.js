// The large libraries, which load when they are first needed. They are classic scripts.

/** @type {Map<string, Promise<unknown>>} */
const loading = new Map();

/** @param {string} path */
function loadScript(path) {
  const loaded =
    loading.get(path) ??
    new Promise((resolve, reject) => {
      const script = document.createElement("script");
      script.src = `/console/lib/${path}`;
      script.onload = resolve;
      script.onerror = () => {
        loading.delete(path);
        reject(new Error(`${path} could not be loaded.`));
      };
      document.head.append(script);
    });
  loading.set(path, loaded);
  return loaded;
}

export async function loadAce() {
  await loadScript("ace-builds/ace.js");
  // Its styles come from ace.css, since the content security policy forbids style elements.
  ace.config.set("useStrictCSP", true);
  ace.config.set("basePath", "/console/lib/ace-builds");
  await Promise.all([
    loadScript("ace-builds/mode-mysql.js"),
    loadScript("ace-builds/ext-language_tools.js"),
  ]);
}

export function loadChart() {
  return loadScript("chart.js/chart.umd.min.js");
}
