// Asking an official why: whatever they do by hand needs a reason.

import { textField } from "web/ui/fields.js";
import { ask } from "web/ui/forms.js";
import { html, nothing } from "web/vendor/libraries.js";

/** @param {{value?: string, isFirst?: boolean}} [how] */
export const reasonField = (how) => textField("reason", "Reason, for the public log", how);

/** For a command with nothing more to fill in. @param {HostUser} user @param {Json} command
 * @param {{title: string, effect?: string, yes: string, isGrave?: boolean}} wording */
export const askWhy = (user, command, { effect, ...wording }) =>
  ask({
    ...wording,
    body: () => [effect ? html`<p>${effect}</p>` : nothing, reasonField({ isFirst: true })],
    act: ({ reason }) => user.asOfficial({ ...command, reason }),
  });
