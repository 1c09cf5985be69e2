/** @typedef {import("web/battle/model/live.js").LiveBattle | import("web/battle/model/archived.js").ArchivedBattle} Battle */

export {};
