import { useEffect, useRef, useState } from "./preact.js";

/**
 * @template T
 * @typedef {object} Loaded
 * @property {T} [data] the last answer, which stays when a later attempt fails
 * @property {unknown} [error] why the last attempt failed
 * @property {() => void} reload
 */

/**
 * Loads data when `inputs` change, and again `everyMillis` after each answer while the browser tab
 * is visible.
 * @template T
 * @param {(signal: AbortSignal) => Promise<T>} load
 * @param {unknown[]} inputs
 * @param {number} [everyMillis]
 * @returns {Loaded<T>}
 */
export function useLoad(load, inputs, everyMillis) {
  const [state, setState] = useState(/** @type {{ data?: T, error?: unknown }} */ ({}));
  const [reloads, setReloads] = useState(0);
  const latest = useRef(load);
  latest.current = load;

  useEffect(() => () => setState({}), inputs);
  useEffect(() => {
    const stop = new AbortController();
    const { signal } = stop;
    let timer = 0;
    async function attempt() {
      try {
        const data = await latest.current(signal);
        if (!signal.aborted) setState({ data });
      } catch (error) {
        if (!signal.aborted) setState(({ data }) => ({ data, error }));
      }
      if (everyMillis && !signal.aborted) timer = window.setTimeout(onceVisible, everyMillis);
    }
    function onceVisible() {
      if (!document.hidden) attempt();
      else document.addEventListener("visibilitychange", onceVisible, { once: true, signal });
    }
    attempt();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [...inputs, reloads, everyMillis]);

  return { ...state, reload: () => setReloads((count) => count + 1) };
}
