// An entrant's own panel: signing up, getting ready, and where to play.

import { entryCard } from "web/hosted/cards.js";
import { showOwnLink } from "web/hosted/links.js";
import { battlesDue, goToTable } from "web/hosted/redirect.js";
import { lateness } from "web/tournament/entry-forms.js";
import { handInList } from "web/tournament/list-form.js";
import { settingsOf } from "web/tournament/settings.js";
import { maySitOut, plans, sitOut } from "web/tournament/sitting-out.js";
import {
  afterDraw,
  BRACKETS,
  figureOf,
  isKnockout,
  isOut,
  latestRound,
  matchOf,
  named,
  resultOf,
  roundName,
  STATUSES,
  sitsOut,
  tieOf,
  unpaired,
} from "web/tournament/view.js";
import { attempt } from "web/ui/dialogs.js";
import { ask } from "web/ui/forms.js";
import { counted } from "web/ui/words.js";
import { html, nothing } from "web/vendor/libraries.js";

const SIGNING_UP = {
  title: "Sign up",
  yes: "Enter me",
  note: "Sign-up is open. If you are already entered, open your personal link instead.",
  asksClub: true,
};

/** @param {TournamentUser} user */
const withdraw = (user) =>
  ask({
    title: "Withdraw?",
    body: () => html`<p>You lose any game under way, and only the organiser can take you back.</p>`,
    yes: "Withdraw",
    isGrave: true,
    act: () => user.asEntrant({ type: "withdraw" }),
  });

/** In double elimination. It is read from the bracket, since a large field's standings lag.
 * @param {TournamentView} view @param {Entrant} self @param {TournamentMatch} match */
function whereNext(view, self, match) {
  const [tie, through] = [tieOf(view, match), resultOf(match)?.through];
  if (!tie || view.next === "finish") return "";
  const takes = through === self.number ? "winner" : "loser";
  const next = view.bracket?.find(({ feeds }) =>
    feeds.some((one) => one.step === tie.step && one.table === tie.table && one.takes === takes),
  );
  if (!next || !through) return "You have no more games.";
  if (tie.side !== "final") return `You go on in the ${BRACKETS[next.side]}.`;
  return view.next ? "The grand final is played again." : "";
}

/** @param {TournamentView} view @param {Entrant} self @param {TournamentMatch} match */
function tableNews(view, self, match) {
  const { round, table, first, second, game } = match;
  const name = tieOf(view, match)?.name ?? roundName(view.rounds[round]);
  if (!second) return html`<p class="headline">${name}: you have a bye.</p>`;
  const [own, opponent] = first === self.number ? ["first", second] : ["second", first];
  const [ours, theirs] = [self.number, opponent].map((one) => figureOf(view, match, one) ?? 0);
  const [result, games] = [resultOf(match), game ? ` ${ours}–${theirs}` : ""];
  const ending = {
    [own]: `You won${games}.`,
    draw: `It was a draw. ${afterDraw(view, match)}`,
    neither: "Neither won.",
  };
  const isComing = settingsOf(view).online && view.rounds[round].phase !== "playing";
  const notes = result
    ? [ending[result.winner] ?? `You lost${games}.`, whereNext(view, self, match)]
    : [
        game && `Game ${game} of a best-of-three.`,
        match.follows && `You have won ${ours} and lost ${theirs}.`,
        isComing && "Your battle opens when the round begins.",
      ];
  const note = notes.filter(Boolean).join(" ");
  return html`
    <p class="headline">${name}: table ${table}, against ${named(view, opponent)}</p>
    ${note ? html`<p><bdi>${note}</bdi></p>` : nothing}`;
}

/** @param {TournamentUser} user @param {Entrant} self */
function news(user, self) {
  const { view } = user.live;
  const match = matchOf(view, self.number);
  const round = latestRound(view);
  if (view.outcome) return nothing;
  if (isOut(self)) return html`<p>Only the organiser can take you back.</p>`;
  if (lateness(user, self)) return html`<p>${lateness(user, self)}</p>`;
  if (self.status === "absent") return html`<p>You missed a game. Check in to be paired again.</p>`;
  if (self.status === "entered") {
    const needsList = settingsOf(view).lists && !self.has_list;
    return html`<p>To be paired, ${needsList ? "first hand in your list" : "check in"}.</p>`;
  }
  if (round && sitsOut(self, round.number) && !(match?.follows || match?.result?.is_played))
    return nothing;
  if (match) return tableNews(view, self, match);
  if (round && isKnockout(round)) {
    const side = view.standings.find(({ entrant }) => entrant === self.number)?.side;
    return side && side !== "out"
      ? html`<p>You have no match in this round, and go on in the ${BRACKETS[side]}.</p>`
      : html`<p>You have no more games. Thanks for playing.</p>`;
  }
  if (unpaired(view).includes(self)) {
    return html`<p>This round was paired without you. Unless the organiser finds you an opponent, you
      play from the next.</p>`;
  }
  return html`<p>You are ready. Keep this page open, and it will show you to your table.</p>`;
}

/** The one thing to do now, if any.
 * @param {TournamentUser} user @param {Entrant} self @returns {[string, () => Promise<unknown>] | undefined} */
function mainAct(user, self) {
  const { lists, online } = settingsOf(user.live.view);
  const [battle] = battlesDue(user);
  if (battle) {
    const label = user.isElsewhere ? "Play on this device" : "Go to your table";
    return [label, () => goToTable(user, battle)];
  }
  if (lists && !self.has_list) return ["Hand in a list", () => handInList(user, self, "entrant")];
  if (self.status !== "ready" && !lateness(user, self)) {
    return ["Check in", () => user.asEntrant({ type: "check_in" })];
  }
  return online && user.isElsewhere ? ["Play on this device", () => user.claim()] : undefined;
}

/** @param {TournamentUser} user */
export function entrantPanel(user) {
  const { self } = user;
  const { view } = user.live;
  if (!self) {
    const taken = Object.values(view.entrants).filter((one) => !isOut(one)).length;
    const isFull = taken >= settingsOf(view).capacity;
    return view.status === "open" ? entryCard(user, SIGNING_UP, isFull) : nothing;
  }
  const standing = view.standings.find(({ entrant }) => entrant === self.number);
  const hasPlayed = view.rounds[1]?.phase === "playing" && standing;
  const isIn = !view.outcome && !isOut(self);
  const [label, act] = (isIn && mainAct(user, self)) || [];
  const changeList = () => attempt(handInList(user, self, "entrant"));
  return html`
    <section class="event-card own-place" aria-label="Your place">
      <div class="row wrap">
        <h2><bdi>${self.name}</bdi></h2>
        ${(view.outcome && self.status !== "disqualified") || (hasPlayed && self.status === "ready") ? nothing : html`<span class="pill presence ${self.status}">${STATUSES[self.status]}</span>`}
        ${self.has_list ? html`<span class="pill"><bdi>${self.army || "List accepted"}</bdi></span>` : nothing}
        ${hasPlayed && standing.rank ? html`<span class="pill">Rank ${standing.rank}, ${counted(standing.points, "point")}</span>` : nothing}
      </div>
      <div role="status">${news(user, self)}${isIn ? plans(user, self, "entrant") : nothing}</div>
      ${isIn && user.isElsewhere ? html`<p class="soft">Your seat is on another device.</p>` : nothing}
      <div class="row wrap">
        ${act ? html`<button class="primary large" @click=${() => attempt(act())}>${label}</button>` : nothing}
        <button class="small" @click=${() => showOwnLink(user)}>Your link</button>
        ${isIn && self.has_list && view.status === "open" ? html`<button class="small" @click=${changeList}>Change your list…</button>` : nothing}
        ${isIn && maySitOut(view, self, "entrant") ? html`<button class="small" @click=${() => sitOut(user, self, "entrant")}>Sit out a round…</button>` : nothing}
        ${isIn ? html`<button class="small" @click=${() => withdraw(user)}>Withdraw…</button>` : nothing}
      </div>
    </section>`;
}
