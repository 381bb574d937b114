// The difference between two editions.

import { remember } from "../lib/address.js";
import { call } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { currentRuleset, isOfficial } from "../lib/session.js";
import { counted, link } from "../lib/words.js";
import { button, region, select } from "../ui/controls.js";
import { gameChoice } from "../ui/games.js";
import { empty, heading, later, pill, trouble } from "../ui/parts.js";
import { runRegression } from "./regression.js";
import { rulingsNav, rulingTitle, versionView } from "./rulings.js";

/** @param {Api.DiffEditionsResponse} difference */
export function changes({ changes: all, cards }) {
  const change = (/** @type {Api.RulingChange} */ { id, before, after }) => {
    const either = after ?? before;
    const side = (/** @type {string} */ name, /** @type {Api.Ruling | undefined} */ ruling) =>
      ruling && h("div", name.toLowerCase(), before && after && h("h3", "zone", name), versionView(ruling));
    return h(
      "section",
      "panel stack",
      h(
        "div",
        "spread",
        h(
          "h2",
          "",
          before
            ? h("a", { href: link(["rulings", id]) }, rulingTitle(before))
            : either && rulingTitle(either),
        ),
        before && after
          ? pill("Changed", "needs-fact")
          : after
            ? pill("New", "legal")
            : pill("Gone", "illegal"),
      ),
      h("div", "sides", side("Before", before), side("After", after)),
    );
  };
  return [
    ...(all.length ? all.map(change) : [empty("No ruling differs.")]),
    cards.length > 0 && h("p", "faint", `The tables differ on ${counted(cards.length, "card")}.`),
  ];
}

/** @param {import("../main.js").Visit} visit */
export async function editionsPage({ query }) {
  const { editions } = await call("Rulings/ListEditions", {});
  const asked = {
    game: query.get("game") ?? currentRuleset()?.name ?? "",
    from: query.get("from") ?? "",
    to: query.get("to") ?? "latest",
    report: query.get("report") ?? "",
  };
  return [
    heading("Rulings"),
    rulingsNav("editions"),
    region((redraw) => {
      const change = (/** @type {Partial<typeof asked>} */ part) => {
        remember(Object.assign(asked, { report: "" }, part));
        redraw();
      };
      const days = editions.filter((own) => own.ruleset === asked.game).reverse();
      const isComing = (/** @type {Api.EditionDay} */ { edition }) => new Date(edition) > new Date();
      const options = [
        ["latest", "Today's"],
        ...days.map((day) => [day.edition, day.edition + (isComing(day) ? " (to come)" : "")]),
      ];
      const past = days.filter((day) => !isComing(day));
      asked.from ||= (past[1] ?? past[0])?.edition ?? "latest";
      const request = { ruleset: asked.game, from: asked.from, to: asked.to };
      const report = h("div", "stack");
      if (asked.report) runRegression(report, request).catch((error) => fill(report, trouble(error)));
      return [
        gameChoice(asked.game, (game) => change({ game, from: "", to: "latest" })),
        h(
          "div",
          "pair narrow",
          select("From", { value: asked.from, set: (from) => change({ from }) }, options),
          select("To", { value: asked.to, set: (to) => change({ to }) }, options),
        ),
        isOfficial() &&
          h(
            "div",
            "buttons",
            button("See which stored games it changes", () => change({ report: "yes" })),
          ),
        report,
        later(async () => changes(await call("Rulings/DiffEditions", request))),
      ];
    }),
  ];
}
