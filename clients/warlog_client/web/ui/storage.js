// What this browser remembers. Where the user has blocked storage, it lasts as long as the page.

/** @type {Map<string, string>} */
const unsaved = new Map();

/** @param {string} name @returns {any} */
export function recall(name) {
  try {
    return JSON.parse(unsaved.get(name) ?? localStorage.getItem(`warlog.${name}`) ?? "null");
  } catch {
    return null;
  }
}

/** False if it will not outlast the page. @param {string} name @param {unknown} value */
export function remember(name, value) {
  try {
    localStorage.setItem(`warlog.${name}`, JSON.stringify(value));
    unsaved.delete(name);
    return true;
  } catch {
    unsaved.set(name, JSON.stringify(value));
    return false;
  }
}
