// The operator's requests, and the forms in which they give their reasons.

import { randomHex } from "web/proof/bytes.js";
import { openDialog, toast } from "web/ui/dialogs.js";
import { radios, textField, tick } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { DAY, duration, HOUR } from "web/ui/time.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @import {Session} from "web/net/session.js" */
/** @typedef {{title: string, effect: string, yes: string, isGrave?: boolean}} Wording */

/** @type {[string, string][]} */
const TERMS = [HOUR, DAY, 7 * DAY, 30 * DAY, 0].map((seconds) => [
  String(seconds),
  seconds ? duration(seconds) : "For good",
]);
const SANCTIONS = {
  mute: ["Mute", "They can play, and cannot chat or type anything else that reaches people."],
  ban: ["Ban", "They are shut out, and forfeit their unfinished battles."],
};

/** What an act could not do, and whom else it touches. @param {Json} act @returns {string[]} */
export const notesOf = ({ notes, cleaned }) => cleaned?.notes ?? notes;

export class Operator {
  /** What is on show may have changed. @type {() => Promise<unknown>} */
  onAct = async () => {};
  #code;

  /** @param {Session} session @param {string} code */
  constructor(session, code) {
    this.session = session;
    this.#code = code;
  }

  /** @param {string} what @param {Json} [fields] */
  request(what, fields) {
    return this.session.request({ ...fields, type: `admin_${what}`, code: this.#code });
  }

  /** @param {string} what @param {Json} fields @param {Wording} wording
   * @param {{body: () => unknown, read: (typed: Record<string, string>) => Json}} [more] */
  async act(what, fields, { effect, ...wording }, more) {
    /** @type {string[]} */
    let notes = [];
    const isDone = await ask({
      ...wording,
      body: () => html`
        <p>${effect}</p>${more?.body()}
        ${textField("reason", more ? "Reason, which they are told" : "Reason, for the operator's log", { isFirst: !more })}`,
      act: async (typed) => {
        const given = { ...fields, ...more?.read(typed), id: randomHex(6), reason: typed.reason };
        notes = notesOf((await this.request(what, given)).act);
      },
    });
    if (!isDone) return;
    await this.onAct();
    if (notes.length) openDialog("Done", () => notes.map((one) => html`<p>${one}</p>`));
    else toast("Done.");
  }

  /** @param {"mute" | "ban"} what @param {string} guest @param {string} name */
  sanction(what, guest, name) {
    const [verb, effect] = SANCTIONS[what];
    let address = false;
    const cover = () =>
      tick("Also the address that they last came from, which a club may share", address, (isOn) => {
        address = isOn;
      });
    return this.act(
      what,
      { guest },
      { title: `${verb} ${name}`, effect, yes: verb, isGrave: what === "ban" },
      {
        body: () => [
          radios("seconds", "How long", TERMS, String(DAY)),
          what === "ban" ? cover() : nothing,
        ],
        read: ({ seconds }) => ({ seconds: Number(seconds), address: address || undefined }),
      },
    );
  }
}
