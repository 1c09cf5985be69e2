// The top of a tournament's or campaign's page.

import { attempt } from "web/ui/dialogs.js";
import { icon } from "web/ui/icons.js";
import { html } from "web/vendor/libraries.js";

/** @import {LiveHost} from "web/hosted/live.js" */
/** @import {HostView} from "web/hosted/types.js" */
/** @import {Visitor} from "web/hosted/visitor.js" */

/**
 * @template {HostView} V
 * @param {Visitor<V>} visitor
 * @param {{stage: string, facts: unknown[], timer?: unknown,
 *   showSettings: (live: LiveHost<V>) => Promise<void>,
 *   showLinks: (visitor: Visitor<V>) => Promise<void>,
 *   showDownloads: (visitor: Visitor<V>) => void}} parts
 */
export function heading(visitor, { stage, facts, timer, showSettings, showLinks, showDownloads }) {
  return html`
    <header class="event-heading">
      <div class="grow">
        <div class="row wrap">
          <h1><bdi>${visitor.live.view.title}</bdi></h1><span class="pill stage-name">${stage}</span>
        </div>
        <p class="soft">${facts.join(" · ")} ·
          <button class="plain-link unprinted" @click=${() => attempt(showSettings(visitor.live))}>all settings</button>
        </p>
      </div>
      ${timer}
      <div class="row unprinted">
        <button @click=${() => attempt(showLinks(visitor))}>${icon("link")} Links</button>
        <button @click=${() => showDownloads(visitor)}>${icon("download")} Download</button>
      </div>
    </header>`;
}
