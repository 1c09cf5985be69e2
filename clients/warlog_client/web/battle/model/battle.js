/** @typedef {import("./live.js").LiveBattle | import("./archived.js").ArchivedBattle} Battle */

export {};
