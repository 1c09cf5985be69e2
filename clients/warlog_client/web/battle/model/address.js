// The part of a battle's address that says what to look at: ?record=N&roll=N&as=WHO.

/** @import {CheckedRoll, Checker} from "web/proof/checker.js" */

/** @param {string | null} text */
const whole = (text) => (text && /^\d{1,9}$/.test(text) ? Number(text) : undefined);

export function readAddress() {
  const query = new URLSearchParams(location.search);
  const as = query.get("as");
  const [roll, secret] = [whole(query.get("roll")), whole(query.get("secret_roll"))];
  return {
    record: whole(query.get("record")),
    /** @type {Viewer | undefined} */
    viewer: as === "all" || as === "spectator" ? as : whole(as),
    namesRoll: roll !== undefined || secret !== undefined,
    /** @param {Checker} checker @returns {CheckedRoll | undefined} */
    rollIn: (checker) => checker.rolls[(roll ?? 0) - 1] ?? checker.secretRolls[(secret ?? 0) - 1],
  };
}

/** @param {{record?: number, roll?: CheckedRoll, viewer?: Viewer}} place */
export function queryFor({ record, roll, viewer }) {
  const query = new URLSearchParams();
  if (roll) query.set(roll.isSecret ? "secret_roll" : "roll", String(roll.number));
  else if (record !== undefined) query.set("record", String(record));
  if (viewer !== undefined && viewer !== "all") query.set("as", String(viewer));
  return query;
}

/** @type {number | undefined} */
let writing;

/** So that a reload comes back here. Browsers limit how often it may be done.
 * @param {URLSearchParams} query */
export function writeAddress(query) {
  clearTimeout(writing);
  writing = setTimeout(() => {
    const url = Object.assign(new URL(location.href), { search: String(query) });
    if (url.href !== location.href) history.replaceState(null, "", url);
  }, 200);
}
