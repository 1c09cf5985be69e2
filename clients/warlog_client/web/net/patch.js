/**
 * A JSON Merge Patch (RFC 7386). What it leaves alone stays the same object, so is not drawn again.
 * @template {Json} T @param {T} target @param {Json} patch @returns {T}
 */
export function patched(target, patch) {
  /** @type {Json} */
  const result = { ...target };
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) delete result[key];
    else if (typeof value !== "object" || Array.isArray(value)) result[key] = value;
    else result[key] = patched(result[key] ?? {}, value);
  }
  return /** @type {T} */ (result);
}
