// What a judge does for a stored game's players: allowing a refused move, and signing them in.

import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { forget, kept } from "../lib/kept.js";
import { quote } from "../lib/notation.js";
import { write } from "../lib/outbox.js";
import { capital } from "../lib/words.js";
import { bound, form, input, select } from "../ui/controls.js";
import { fold, verdictPill } from "../ui/parts.js";
import { server, serverField, signInCards } from "../ui/pass.js";
import { wordsOf } from "./timeline.js";

/**
 * The game's last line, if it was refused.
 * @param {Api.Event[]} events
 */
export function lastRefused(events) {
  const last = events.findLast(({ cause }) => !cause);
  return last?.kind === "refused" ? last : undefined;
}

/**
 * @param {string} game
 * @param {Api.Event} refused
 * @param {() => Promise<unknown>} catchUp
 * @param {() => {revision?: number, refused?: Api.Event}} current
 */
export function allowForm(game, refused, catchUp, current) {
  const draft = kept(`allow.${game}`, { why: "" });
  const allow = async () => {
    // Another refusal leaves the table's revision as it is, so the guard alone would miss it.
    await catchUp();
    const { revision, refused: last } = current();
    if (last?.seq !== refused.seq) return;
    await write("Games/Submit", {
      game,
      line: `judge allow why=${quote(draft.value.why)}`,
      guard: { revision },
    });
    forget(draft.key);
    await catchUp();
  };
  return h(
    "section",
    { class: "panel stack", "aria-label": "The refused move" },
    h("h2", "", "The last move was refused"),
    h("p", "", refused.adjudication && verdictPill(refused.adjudication.verdict), " ", wordsOf(refused)),
    h("p", "faint prose", refused.adjudication?.reason),
    form("Allow it", allow, input("Why it is allowed", bound(draft, "why"), { required: true })),
  );
}

/**
 * @param {string} game
 * @param {string[]} seats
 */
export function playerCards(game, seats) {
  const [cards, asked] = [signInCards(), { seat: seats[0] ?? "", name: "" }];
  const name = input("The player's name", { value: "", set: (own) => (asked.name = own) }, { maxlength: 60 });
  const make = async () => {
    // No two tokens have one name, and a player needs one for each game.
    const holder = `${asked.name.trim() || capital(asked.seat)} (${game})`;
    const request = { role: /** @type {const} */ ("ROLE_PLAYER"), game, seat: asked.seat, name: holder };
    cards.add(await call("Access/CreateToken", { ...request, url: server.value.url }));
    name.querySelectorAll("input").forEach((control) => (control.value = asked.name = ""));
  };
  const seat = select(
    "Seat",
    { value: asked.seat, set: (own) => (asked.seat = own) },
    seats.map((own) => [own, capital(own)]),
  );
  return h(
    "section",
    "panel",
    fold(
      "Sign a player in",
      form("Make a sign-in card", make, h("div", "pair", seat, name), serverField()),
      cards.element,
    ),
  );
}
