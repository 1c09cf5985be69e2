// Who this browser is in a tournament or campaign. It can be an official and an entrant at once.

import { Refused } from "web/net/connection.js";
import { keepCode, keptCode, noteHeld } from "web/site/role-codes.js";
import { redraw } from "web/ui/render.js";

/** @import {LiveHost} from "web/hosted/live.js" */
/** @import {CodeKind} from "web/site/role-codes.js" */

/** Their seat, which is also the name of their link. An entrant's is their number. */
export const ORGANISER = 0;
const ASK_AGAIN = "Ask the organiser for the current one.";
/** @type {Record<CodeKind, string>} */
const REVOKED = {
  pass: `Your link as an official has been replaced, and no longer works. ${ASK_AGAIN}`,
  entrant: `Your personal link has been replaced, and no longer works. ${ASK_AGAIN}`,
  sign_up: "",
};

/** @template {HostView} [V=HostView] */
export class User {
  /** @type {{role: "organiser" | "referee", code: string} | undefined} */
  official;
  /** @type {{number: number, code: string} | undefined} */
  entrant;
  maySignUp = false;
  /** This guest made it, and so is its organiser even without a link. */
  isCreator = false;
  /** About a link that does not work. */
  warning = "";
  onChange = () => {};

  /** @param {LiveHost<V>} live */
  constructor(live) {
    this.live = live;
  }

  get isOrganiser() {
    return this.official?.role === "organiser";
  }

  /** This browser's entrant, as the view has them. */
  get self() {
    const self = this.entrant && this.live.view.entrants[this.entrant.number];
    return /** @type {V["entrants"][string] | undefined} */ (self);
  }

  /** Whether this browser's entrant is seated on another device. */
  get isElsewhere() {
    return !!this.self?.guest && this.self.guest !== this.live.session.welcome.guest;
  }

  /** Takes in the link that the page was opened by, if any. @param {string} code
   * @param {(entrant: number) => Promise<boolean>} wantsSeat */
  async arrive(code, wantsSeat) {
    const admitted = code ? await this.#enter(code) : undefined;
    let isByPersonalLink = false;
    if (admitted && admitted.code !== code) {
      keepCode("sign_up", this.live.log, code);
    } else if (admitted?.entrant) {
      await this.review();
      isByPersonalLink = await wantsSeat(admitted.entrant);
      if (isByPersonalLink) await this.#keep(admitted);
    } else if (admitted) {
      await this.#keep(admitted);
    }
    await this.review();
    if (code && !admitted) {
      const why = "a new one has replaced it, or it was not copied whole";
      this.warning = `The link that you opened does not work: ${why}. ${ASK_AGAIN}`;
    }
    return { isByPersonalLink };
  }

  /** @param {Admitted} admitted */
  async #keep({ log, role, code = null }) {
    const pass = keptCode("pass", log);
    // An organiser who tries the referees' link stays the organiser.
    if (role === "referee" && pass && (await this.#enter(pass))?.role === "organiser") return;
    keepCode(role === "entrant" ? "entrant" : "pass", log, code);
  }

  /** Asks what each kept link, and this guest without one, is now good for. */
  async review() {
    const { log } = this.live;
    const [bare, signUp, personal, pass] = await Promise.all([
      this.#enter(),
      this.#check("sign_up"),
      this.#check("entrant"),
      this.#check("pass"),
    ]);
    this.isCreator = bare?.role === "organiser";
    if (this.isCreator && this.warning === REVOKED.pass) this.warning = "";
    if (personal && this.warning === REVOKED.entrant) this.warning = "";
    const official = this.isCreator ? bare : pass;
    const entrant = personal ?? (bare?.entrant ? bare : undefined);
    this.official = official?.code
      ? { role: official.role === "organiser" ? "organiser" : "referee", code: official.code }
      : undefined;
    this.entrant =
      entrant?.code && entrant.entrant
        ? { number: entrant.entrant, code: entrant.code }
        : undefined;
    this.maySignUp = this.isOrganiser || !!(signUp ?? bare)?.may_sign_up;
    if (this.official) keepCode("pass", log, this.official.code);
    if (this.entrant) keepCode("entrant", log, this.entrant.code);
    const { title, ruleset } = this.live.view;
    noteHeld(this.live.kind, { log, title, ruleset }, !!(official ?? entrant ?? signUp));
    this.onChange();
    redraw();
  }

  /** @param {CodeKind} kind */
  async #check(kind) {
    const { log } = this.live;
    const code = keptCode(kind, log);
    const admitted = code ? await this.#enter(code) : undefined;
    if (code && !admitted && code === keptCode(kind, log)) {
      keepCode(kind, log, null);
      this.warning ||= REVOKED[kind];
    }
    return admitted;
  }

  /** Undefined if the code does not work. @param {string} [invitation]
   * @returns {Promise<Admitted | undefined>} */
  async #enter(invitation) {
    try {
      return await this.live.session.request({ type: "enter", log: this.live.log, invitation });
    } catch (error) {
      if (error instanceof Refused && error.code === "bad_invitation") return undefined;
      throw error;
    }
  }

  /** Whether it may have revoked one of this browser's links. @param {HostRecord} record */
  isConcernedBy({ events }) {
    const pass = this.isOrganiser ? ORGANISER : this.official?.role;
    const held = [this.entrant?.number, pass, this.maySignUp && "sign_up"];
    return events.some(({ type, link }) => type === "reissued" && held.includes(link));
  }

  /** Everyone's links, as they are now. @returns {Promise<Codes>} */
  async codes() {
    const codes = (await this.#enter(this.official?.code))?.codes;
    if (!codes) throw new Error("Only the organiser has everyone's links.");
    return codes;
  }

  /** @param {string} name @param {string} club */
  async signUp(name, club) {
    const { session, log } = this.live;
    if (!session.welcome.guest) {
      // A name that is refused here must not become this browser's own.
      const who = this.live.kind === "campaign" ? { name } : { people: [{ name, club }] };
      const [{ refusal }] = await this.live.trials.ask([{ type: "enter", ...who }]);
      if (refusal) throw new Refused(refusal.code, refusal.message);
    }
    await session.enrol(name);
    const invitation = this.isOrganiser ? (await this.codes()).sign_up : keptCode("sign_up", log);
    await this.#keep(await session.request({ type: "sign_up", log, name, club, invitation }));
    this.warning = "";
    await this.review();
  }

  /** Moves the entrant's seat to this browser. Once it is done, their battle exists. */
  async claim() {
    const { session, log } = this.live;
    if (!this.self) return;
    await session.enrol(this.self.name);
    await session.request({ type: "enter", log, invitation: this.entrant?.code, claim: true });
  }

  /** Gives the seat up, and forgets its link. */
  async release() {
    const { session, log } = this.live;
    await session.request({ type: "enter", log, invitation: this.entrant?.code, release: true });
    keepCode("entrant", log, null);
    await this.review();
  }

  /** @param {Json} command */
  async asOfficial(command) {
    const isOwnLink = command.type === "reissue" && command.link === ORGANISER;
    if (!isOwnLink) return this.#send(command, this.official?.code);
    // Its creator replaces that link as a guest, and is told the new code in the same way.
    await this.live.send(command, undefined);
    await this.review();
  }

  /** @param {Json} command */
  asEntrant(command) {
    return this.#send(command, this.entrant?.code);
  }

  /** @param {Json} command @param {string | undefined} code */
  async #send(command, code) {
    // With no code, the server would go by the guest, who may have another role.
    if (!code) throw new Error(this.warning || "That needs a link that this browser lacks.");
    return this.live.send(command, code);
  }
}
