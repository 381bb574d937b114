// The stored games.

import { remember } from "../lib/address.js";
import { pages } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { matching } from "../lib/library.js";
import { isJudge, rulesetTitle } from "../lib/session.js";
import { counted, fact, joined, link, place } from "../lib/words.js";
import { input } from "../ui/controls.js";
import { empty, heading, rows } from "../ui/parts.js";

const LISTED = 50;

/** @param {Api.Game} game */
export const gameTitle = ({ game, tags }) =>
  joined(place({ table: fact(tags, "table"), round: fact(tags, "round") }), fact(tags, "event")) || game;

/** @param {import("../main.js").Visit} visit */
export async function gamesPage(visit) {
  const all = (await pages("Games/ListGames", {})).flatMap((page) => page.games).reverse();
  const list = h("section", { class: "panel stack", "aria-label": "Games" });
  const about = (/** @type {Api.Game} */ own) =>
    joined(rulesetTitle(own.ruleset), fact(own.tags, "tournament"), counted(own.events, "event"));
  const draw = (/** @type {string} */ query) => {
    const found = matching(
      all,
      query,
      gameTitle,
      (own) => `${own.game} ${about(own)} ${own.tags.map(({ value }) => value).join(" ")}`,
    );
    fill(
      list,
      found.length
        ? rows(
            found
              .slice(0, LISTED)
              .map((own) => ({ href: link(["games", own.game]), title: gameTitle(own), under: about(own) })),
          )
        : empty(all.length ? "No game fits." : "No game is stored. A quick question needs none."),
      found.length > LISTED && h("p", "faint", `The newest ${LISTED} of ${found.length.toLocaleString()}.`),
    );
  };
  const words = visit.query.get("q") ?? "";
  draw(words);
  return [
    heading("Games", {
      beside: isJudge() && h("a", { class: "button", href: link(["new-game"]) }, "New game"),
    }),
    h(
      "div",
      "stack narrow",
      input(
        "Find a game",
        { value: words, set: (q) => (remember({ q }), draw(q)) },
        { type: "search", placeholder: "Table, round, player or id" },
      ),
      list,
    ),
  ];
}
