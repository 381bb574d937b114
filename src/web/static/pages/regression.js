// What another edition would change in the stored games and the recorded questions.

import { figure } from "../calls/report.js";
import { stream } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { sentence } from "../lib/notation.js";
import { capital, counted, link, ruleName } from "../lib/words.js";
import { bullets, panel, pill } from "../ui/parts.js";

const LISTED = 100;

/** @param {Api.GameDifferences} differing */
function game({ game, dispute, differences, error, endsTheSame }) {
  const line = (/** @type {Api.Difference} */ { move, before, after, afterReason, seq, kind }) =>
    h(
      "li",
      "",
      game
        ? h("a", { href: link(["games", game], { at: seq?.toString() }) }, capital(sentence(move)))
        : capital(sentence(move)),
      kind === "KIND_VERDICT"
        ? h("p", "", pill(before, before), " becomes ", pill(after, after))
        : [h("p", "", h("strong", "", "Before: "), before), h("p", "", h("strong", "", "After: "), after)],
      h("p", "faint prose", afterReason),
    );
  const direct = differences.filter(({ consequent }) => !consequent);
  const following = differences.length - direct.length;
  return h(
    "div",
    "stack site",
    h(
      "div",
      "spread wrap",
      h("h3", "", dispute ? h("a", { href: link(["calls", dispute]) }, `Call ${dispute}`) : `Game ${game}`),
      game && !error && pill(endsTheSame ? "Ends the same" : "Ends differently"),
    ),
    error && h("p", "notice illegal", error),
    h("ol", "bullets", direct.map(line)),
    following > 0 && h("p", "faint", `${counted(following, "more difference")} following from these.`),
  );
}

/**
 * Runs a regression, and draws its report as that comes.
 * @param {HTMLElement} place It stops once this has left the page.
 * @param {Api.Loose<Api.RegressRequest>} request
 */
export async function runRegression(place, request) {
  const [top, games, stop] = [h("div", "stack"), h("div", "stack"), new AbortController()];
  fill(place, panel("Regression report", top, games));
  let wasShown = false;
  for await (const { progress, game: differing, summary } of stream(
    "Rulings/Regress",
    request,
    stop.signal,
  )) {
    if (wasShown && !top.isConnected) return stop.abort();
    wasShown = top.isConnected;
    if (progress)
      fill(
        top,
        h("progress", {
          max: progress.toReplay || 1,
          value: progress.replayed,
          "aria-label": "Games played again",
        }),
      );
    if (differing && games.childElementCount < LISTED) games.append(game(differing));
    if (!summary) continue;
    fill(
      top,
      h(
        "ul",
        "tiles",
        figure(String(summary.games), "Games"),
        figure(String(summary.differing), "Differ"),
        figure(String(summary.endingDifferently), "End differently"),
      ),
      bullets(
        summary.effects.map(
          ({ rule, games: count }) =>
            `${rule ? ruleName(rule.id) : "The card tables"}: ${counted(count, "game")}`,
        ),
      ),
      summary.differing > LISTED && h("p", "faint", `The first ${LISTED} are shown.`),
    );
  }
}
