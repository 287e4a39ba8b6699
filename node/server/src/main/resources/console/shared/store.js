import { useLayoutEffect, useState } from "./preact.js";

/**
 * A value that outlives components, which follow it with `useStore`.
 * @template T
 */
export class Store {
  /** @type {Set<() => void>} */
  #listeners = new Set();

  /** @param {T} value */
  constructor(value) {
    this.value = value;
  }

  /** @param {T} value */
  set(value) {
    this.value = value;
    this.#listeners.forEach((listener) => listener());
  }

  /**
   * @param {() => void} listener
   * @returns {() => void} ends the subscription
   */
  subscribe(listener) {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }
}

/**
 * @template T
 * @param {Store<T>} store
 */
export function useStore(store) {
  const [, setVersion] = useState(0);
  useLayoutEffect(() => store.subscribe(() => setVersion((version) => version + 1)), [store]);
  return store.value;
}
