// Preact and htm, typed. They load as classic scripts because their modules import each other by
// bare names, which takes an inline import map, which the content security policy forbids.

/** @typedef {object | string | number | boolean | null | undefined} Content What can be rendered. */

const { preact, preactHooks, htm } = /** @type {any} */ (globalThis);

/**
 * Markup whose interpolated values are always text or elements, never parsed.
 * @type {(strings: TemplateStringsArray, ...values: unknown[]) => Content}
 */
export const html = htm.bind(preact.h);

/** @type {(content: Content, parent: Element) => void} */
export const render = preact.render;

/** @type {<T>(initial: T | (() => T)) => [T, (next: T | ((last: T) => T)) => void]} */
export const useState = preactHooks.useState;

/** @type {(effect: () => void | (() => void), inputs?: unknown[]) => void} */
export const useEffect = preactHooks.useEffect;

/** @type {(effect: () => void | (() => void), inputs?: unknown[]) => void} */
export const useLayoutEffect = preactHooks.useLayoutEffect;

/** @type {<T>(compute: () => T, inputs: unknown[]) => T} */
export const useMemo = preactHooks.useMemo;

/** @type {<T>(initial: T) => { current: T }} */
export const useRef = preactHooks.useRef;

/** @type {() => [unknown, () => void]} */
export const useErrorBoundary = preactHooks.useErrorBoundary;
