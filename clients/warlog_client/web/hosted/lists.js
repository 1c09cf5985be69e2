// Which army lists a tournament or campaign would take.

import { illegalArmies } from "web/site/saved-armies.js";
import { html, nothing } from "web/vendor/libraries.js";

/** With a note that says why the rest are left out.
 * @param {HostUser["live"]} live @param {[string, string][]} lists each one's text and label
 * @param {(text: string) => Json} bringing the command that hands one in */
export async function fittingLists(live, lists, bringing) {
  const trials = await live.trials.ask(lists.map(([text]) => bringing(text)));
  const reasons = trials.flatMap(({ refusal }, at) =>
    refusal
      ? [html`<p class="soft"><bdi>${lists[at][1]}</bdi>: <bdi>${refusal.message}</bdi></p>`]
      : [],
  );
  const unfit = html`<details><summary>Lists that do not fit</summary>${reasons}</details>`;
  return {
    offered: lists.filter((_, at) => !trials[at].refusal),
    note: [reasons.length ? unfit : nothing, illegalArmies(live.view.ruleset)],
  };
}
