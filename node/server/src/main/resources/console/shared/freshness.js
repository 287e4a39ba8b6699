import { Badge } from "./components.js";
import { formatMillis } from "./format.js";
import { html, useEffect, useMemo, useState } from "./preact.js";

const STALE_MILLIS = 8000;

/**
 * Tells whether data that refreshes by itself still does.
 * @param {{ of: import("./load.js").Loaded<unknown> }} props
 */
export function Freshness({ of: { data } }) {
  const arrived = useMemo(() => Date.now(), [data]);
  const [now, setNow] = useState(arrived);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  if (data === undefined) return null;
  return now - arrived < STALE_MILLIS
    ? html`<${Badge} tone="good" title="This page refreshes by itself">Live<//>`
    : html`<${Badge} tone="warn">
        No answer for ${formatMillis(1000 * Math.round((now - arrived) / 1000))}
      <//>`;
}
