// What can be read from a campaign's view.

/** @param {CampaignView} view @param {number} entrant */
export const nameOf = (view, entrant) => view.entrants[entrant]?.name ?? "";

/** Those that are not on the map. @param {CampaignView} view @param {number} owner */
export const sheetsOf = (view, owner) =>
  Object.values(view.sheets).filter((sheet) => sheet.owner === owner && !sheet.place);

/** @param {CampaignView} view */
export const places = (view) => Object.values(view.sheets).filter(({ place }) => place);

/** With its owner, who tells namesakes apart. @param {CampaignView} view @param {Sheet} sheet */
export const fullName = (view, { name, owner }) =>
  owner ? `${name} (${nameOf(view, owner)})` : name;

/** @param {Sheet} sheet */
export const filledCells = ({ cells }) => cells.filter(([, value]) => value !== "");

/** @param {CampaignMatch} match */
export const isUnderWay = ({ status }) => status === "offered" || status === "fighting";

/** @param {CampaignView} view */
export const matchesUnderWay = (view) => Object.values(view.matches).filter(isUnderWay);

/** Those under way. @param {CampaignView} view @param {number | undefined} entrant */
export const matchesOf = (view, entrant) =>
  matchesUnderWay(view).filter(({ players }) => players.includes(entrant ?? 0));

/** @param {CampaignView} view */
export const disputed = (view) => matchesUnderWay(view).filter(({ dispute }) => dispute);

/** The other player may be an ally, so it does not say who is against whom.
 * @param {CampaignView} view @param {CampaignMatch} match */
export const matchName = (view, { number, players, ground }) =>
  `Match ${number}: ${players.map((one) => nameOf(view, one)).join(" and ")}, at ${ground}`;
