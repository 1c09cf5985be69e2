// Every entrant's personal link on one sheet, to print and cut up.

import { byName, isOut } from "web/tournament/view.js";
import { icon } from "web/ui/icons.js";
import { isLocal, ONLY_HERE, qrCode } from "web/ui/sharing.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {TournamentUser["live"]} live @param {Codes} codes @param {() => void} leave */
export function slips(live, codes, leave) {
  const { entrants, title } = live.view;
  const people = codes.entrants
    .map(({ seat, code }) => ({ ...entrants[seat], link: live.linkTo(code) }))
    .filter((entrant) => entrant.status && !isOut(entrant))
    .sort(byName);
  return html`
    <main class="event">
      <div class="row wrap unprinted">
        <button @click=${leave}>${icon("back")} Back</button>
        <h1 class="grow">Personal links</h1>
        <button class="primary" @click=${() => print()}>Print</button>
      </div>
      <p class="soft unprinted">Cut them up, and give each entrant their own alone.</p>
      ${isLocal(live.session.address) ? ONLY_HERE : nothing}
      <ul class="slips">
        ${people.map(
          ({ name, club, link }) => html`
            <li>
              ${isLocal(link) ? nothing : qrCode(link)}
              <div>
                <h2><bdi>${name}</bdi></h2>
                <p><bdi>${club}</bdi></p>
                <p><bdi>${title}</bdi>: scan this to check in and find your table.</p>
                <code>${link}</code>
              </div>
            </li>`,
        )}
      </ul>
    </main>`;
}
