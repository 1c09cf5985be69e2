import { fromBase64, toBase64 } from "../proof/bytes.js";
import { toast } from "../ui/dialogs.js";
import { redraw } from "../ui/render.js";
import { recall, remember } from "../ui/storage.js";
import { greet, isPassing, Link, Refused, tooLarge } from "./link.js";
import { askPassword, trusts } from "./questions.js";

/** @import {Form, Json, Welcome} from "../types.js" */

export class Session {
  link = new Link(() => this.#open());
  /** Set once the link has started. */
  welcome = /** @type {Welcome} */ ({});
  #isForgotten = false;
  /** How far the server's clock is ahead of this device's. */
  #skew = 0;

  async start() {
    this.link.onChange = redraw;
    await this.link.start();
    addEventListener("storage", ({ key }) => key === "warlog.token" && location.reload());
    return this;
  }

  /** What links begin with. */
  get address() {
    return this.welcome.address ?? location.origin;
  }

  /** The server's time, in milliseconds. */
  get now() {
    // Not `performance.now`, which stands still while some devices sleep.
    return Date.now() + this.#skew;
  }

  get #token() {
    return this.#isForgotten ? null : recall("token");
  }

  async #open() {
    for (;;) {
      try {
        const token = this.#token;
        const opened = await greet({ token, password: recall("password") });
        this.#skew = opened.welcome.time - Date.now();
        if ((await trusts(opened.welcome.key)) && token === this.#token) {
          this.welcome = opened.welcome;
          if (opened.socket.readyState === WebSocket.OPEN) return opened;
        }
        opened.socket.close();
      } catch (error) {
        if (!(error instanceof Refused) || isPassing(error)) throw error;
        if (error.code.includes("password")) {
          remember("password", await askPassword(error));
        } else if (this.#isForgotten) {
          throw error;
        } else {
          // The token is kept until there is a new one, in case the server gets its data back.
          this.#isForgotten = true;
          toast("This server no longer knows you, so it will ask for your name again.");
        }
      }
    }
  }

  /** Asks who a hello would make this browser, on a socket of its own. @param {Json} hello */
  async introduce(hello) {
    const { socket, welcome } = await greet({ ...hello, password: recall("password") });
    socket.close();
    return welcome;
  }

  /** Becomes a guest, unless it is one. @param {string} name */
  async enrol(name) {
    if (this.welcome.guest) return;
    await this.become((await this.introduce({ name: name.trim() })).token);
  }

  /** @param {string | null} token */
  async become(token) {
    if (!remember("token", token)) {
      throw new Error("This browser would forget your seat: allow this site to store data.");
    }
    this.#isForgotten = false;
    await this.link.restart();
  }

  /** @param {string} ruleset @param {string} name @param {Json} [given] @param {string} [kind] */
  async query(ruleset, name, given = {}, kind = undefined) {
    const request = { type: "query", kind, ruleset, name, arguments: given };
    return (await this.link.request(request)).answer;
  }

  /** A ruleset's battle options. It need not have any. @param {string} ruleset @returns {Promise<Form>} */
  async form(ruleset) {
    const described = await this.query(ruleset, "form").catch(() => ({}));
    return { blurb: "", fields: [], ...described };
  }

  /** The server reads it, so that a file means the same here as on the command line.
   * @param {File} file @returns {Promise<string>} */
  async readText(file) {
    if (file.size > this.welcome.max_message_bytes) throw tooLarge(this.welcome.max_message_bytes);
    const data = toBase64(new Uint8Array(await file.arrayBuffer()));
    return (await this.link.request({ type: "decode", data })).text;
  }

  /** @param {Json} request a `download` */
  async download(request) {
    /** @type {Uint8Array<ArrayBuffer>[]} */
    let pieces = [];
    await this.link.request(request, ({ offset, data }) => {
      if (offset === 0) pieces = [];
      pieces.push(fromBase64(data));
    });
    return pieces;
  }

  /** @param {string} id */
  gameName(id) {
    return this.welcome.rulesets.find((ruleset) => ruleset.id === id)?.name ?? id;
  }
}
