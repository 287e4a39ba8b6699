// The plan as a tree of boxes that can be zoomed, dragged and walked by keyboard.

import { Button } from "../shared/components.js";
import { html, useLayoutEffect, useMemo, useRef, useState } from "../shared/preact.js";
import { Box, boxHeight } from "./box.js";
import { Edges } from "./edges.js";
import { layOut } from "./layout.js";

/** @typedef {import("./plan.js").Operator} Operator */

const LEAST_ZOOM = 0.05;
const MOST_ZOOM = 1.6;
/** A plan opens no smaller than can be read. */
const READABLE_ZOOM = 0.75;
const ZOOM_STEP = 1.25;

/** @param {{ tree: import("./plan.js").Tree, selected: Operator, onSelect: (operator: Operator) => void }} props */
export function Diagram({ tree: { operators, ran }, selected, onSelect }) {
  const layout = useMemo(() => layOut(operators, boxHeight), [operators]);
  const viewport = useRef(/** @type {HTMLElement | null} */ (null));
  const [zoom, setZoom] = useState(1);
  /** The point of the plan that the next zoom puts in the middle of the view. */
  const centre = useRef(/** @type {{ x: number, y: number } | null} */ (null));
  const shown = useRef(selected);

  /** @param {HTMLElement} view */
  const fittingZoom = (view) =>
    Math.min(1, view.clientWidth / layout.width, view.clientHeight / layout.height);

  /** @type {(choose: (view: HTMLElement) => number) => void} */
  const zoomTo = (choose) => {
    const view = viewport.current;
    if (!view) return;
    centre.current = {
      x:
        Math.min(
          view.scrollLeft + view.clientWidth / 2,
          layout.width * zoom - view.clientWidth / 2,
        ) / zoom,
      y: (view.scrollTop + view.clientHeight / 2) / zoom,
    };
    if (view.scrollWidth <= view.clientWidth) centre.current.x = layout.width / 2;
    const least = Math.min(LEAST_ZOOM, fittingZoom(view));
    setZoom(Math.min(MOST_ZOOM, Math.max(least, choose(view))));
  };
  const zoomIn = () => zoomTo(() => zoom * ZOOM_STEP);
  const zoomOut = () => zoomTo(() => zoom / ZOOM_STEP);
  const fit = () => {
    zoomTo(fittingZoom);
    viewport.current?.parentElement?.scrollIntoView({ block: "nearest" });
  };

  useLayoutEffect(() => {
    const view = viewport.current;
    if (!view) return;
    const frame = () => {
      const { x, y, height } = layout.places[shown.current.id];
      const fitting = Math.max(READABLE_ZOOM, fittingZoom(view));
      centre.current = { x, y: y + height / 2 };
      setZoom(fitting);
      // The zoom may be the same as before, in which case nothing else would scroll.
      view.scrollTo(
        x * fitting - view.clientWidth / 2,
        centre.current.y * fitting - view.clientHeight / 2,
      );
    };
    frame();
    // Only the width counts: a phone's height changes whenever its address bar slides away.
    let width = innerWidth;
    const onResize = () => {
      if (innerWidth !== width) frame();
      width = innerWidth;
    };
    addEventListener("resize", onResize);
    return () => removeEventListener("resize", onResize);
  }, [layout]);

  useLayoutEffect(() => {
    const view = viewport.current;
    if (!view || !centre.current) return;
    const { x, y } = centre.current;
    view.scrollTo(x * zoom - view.clientWidth / 2, y * zoom - view.clientHeight / 2);
  }, [zoom, layout]);

  useLayoutEffect(() => {
    const view = viewport.current;
    if (!view || shown.current === selected) return;
    shown.current = selected;
    const box = /** @type {HTMLElement} */ (view.querySelector('[aria-pressed="true"]'));
    if (view.contains(document.activeElement)) box.focus({ preventScroll: true });
    box.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected]);

  /** @param {KeyboardEvent} event */
  const onKeyDown = (event) => {
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    const { places } = layout;
    const level = operators.filter(({ id }) => places[id].y === places[selected.id].y);
    /** @param {Operator | null | undefined} next */
    const select = (next) => () => next && onSelect(next);
    const action = {
      ArrowUp: select(selected.parent),
      ArrowDown: select(selected.inputs[0]),
      ArrowLeft: select(level[level.indexOf(selected) - 1]),
      ArrowRight: select(level[level.indexOf(selected) + 1]),
      Home: select(operators[0]),
      "+": zoomIn,
      "=": zoomIn,
      "-": zoomOut,
      0: fit,
    }[event.key];
    if (!action) return;
    event.preventDefault();
    action();
  };

  /** @param {WheelEvent} event */
  const onWheel = (event) => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoomTo(() => zoom * Math.exp(-Math.max(-25, Math.min(25, event.deltaY)) / 150));
  };

  return html`<div class="profile-diagram">
    <header>
      <div class="profile-legend muted">
        ${ran && html`<span><i class="profile-key-heat" />Share of time</span>`}
        <span><i class="profile-key-rows" />${ran ? "Rows" : "Expected rows"}</span>
        <span><i class="profile-key-leaves" />On the leaves</span>
      </div>
      <div class="row">
        <${Button} small aria-label="Zoom out" onClick=${zoomOut}>−<//>
        <${Button} small kind="quiet" title="Actual size" onClick=${() => zoomTo(() => 1)}
          >${Math.round(zoom * 100)}%<//
        >
        <${Button} small aria-label="Zoom in" onClick=${zoomIn}>+<//>
        <${Button} small onClick=${fit}>Fit<//>
      </div>
    </header>
    <div
      class="profile-viewport"
      ref=${viewport}
      role="group"
      aria-label="Operators. Arrow keys move between them, and plus, minus and 0 zoom."
      onKeyDown=${onKeyDown}
      onWheel=${onWheel}
      onPointerDown=${drag}
    >
      <div
        class="profile-extent"
        style=${{ width: `${layout.width * zoom}px`, height: `${layout.height * zoom}px` }}
      >
        <div class="profile-canvas" style=${{ transform: `scale(${zoom})` }}>
          <${Edges} operators=${operators} layout=${layout} />
          ${operators.map(
            (operator) =>
              html`<${Box}
                operator=${operator}
                place=${layout.places[operator.id]}
                selected=${operator === selected}
                onSelect=${onSelect}
              />`,
          )}
        </div>
      </div>
    </div>
  </div>`;
}

/**
 * Lets a mouse drag the background. A finger scrolls it anyway.
 * @param {PointerEvent} down
 */
function drag(down) {
  const view = /** @type {HTMLElement} */ (down.currentTarget);
  const onBox = down.target instanceof Element && down.target.closest("button");
  const onScrollbar =
    down.target === view && (down.offsetX >= view.clientWidth || down.offsetY >= view.clientHeight);
  if (down.pointerType !== "mouse" || down.button !== 0 || onBox || onScrollbar) return;
  const { scrollLeft, scrollTop } = view;
  view.setPointerCapture(down.pointerId);
  view.onpointermove = ({ clientX, clientY }) =>
    view.scrollTo(scrollLeft + down.clientX - clientX, scrollTop + down.clientY - clientY);
  view.addEventListener("lostpointercapture", () => (view.onpointermove = null), { once: true });
}
