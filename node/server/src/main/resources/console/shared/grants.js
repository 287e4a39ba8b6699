import { query } from "./api.js";
import { marked } from "./own-statements.js";

/** @param {AbortSignal} signal */
export async function hasProcessPrivilege(signal) {
  const grants = await query(marked("SHOW GRANTS"), { signal });
  return grants.some((row) =>
    /^GRANT [\w, ]*\b(PROCESS|ALL)\b[\w, ]* ON \*\.\* /.test(Object.values(row)[0] ?? ""),
  );
}
