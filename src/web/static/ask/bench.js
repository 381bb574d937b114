// Questions about one table: the moves to pick from, and the verdict on the one picked.

import { openCall } from "../calls/common.js";
import { precedents } from "../calls/precedents.js";
import { call } from "../lib/api.js";
import { fill, h, reveal } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { matching } from "../lib/library.js";
import { isStatement, sentence } from "../lib/notation.js";
import { write } from "../lib/outbox.js";
import { isJudge, isOfficial } from "../lib/session.js";
import { capital, link, prompt, spoken } from "../lib/words.js";
import { sheet } from "../tables/common.js";
import { bound, button, form, input } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { empty, fold, panel, verdictPill } from "../ui/parts.js";
import { moveForm, needsForm } from "./blanks.js";
import { showPlayers, verdictCard } from "./verdict.js";

/** @typedef {import("../lib/dom.js").Child} Child */
/**
 * @typedef {object} Setting
 * @property {Api.Loose<Api.Position>} position
 * @property {Api.Table} table
 * @property {Api.Ruleset} ruleset
 * @property {string} dispute The call that keeps the questions, if there is one.
 * @property {Api.Fact[]} [questions] What is usually asked here.
 * @property {Api.ListOptionsResponse} offered
 * @property {(lines: string[], then: string) => Promise<unknown>} [state] Adds facts to the table, and asks `then` again.
 * @property {{words: string, play: (...lines: string[]) => Promise<unknown>}} [onward] Plays a move.
 * @property {string} [game] The stored game that the table is, or is a copy of.
 * @property {Child} [note] What to say beside each verdict.
 * @property {(ruled: Api.Adjudication) => Child} [actions] What can be done with a verdict, in place of `onward`.
 */

/** How many moves on offer are listed before a filter is needed. */
const LISTED = 8;

/**
 * @param {Setting} setting
 * @param {string} line
 */
async function adjudicate({ position, dispute }, line) {
  if (!dispute) return call("Games/Ask", { position, line });
  const reply = await write("Disputes/AskInDispute", { dispute, position, line });
  return reply.dispute?.events.find((event) => event.hash === reply.receipt?.entry)?.question?.adjudication;
}

/**
 * @param {Setting} setting
 * @param {string | false} line A question that the call does not have yet.
 */
async function keepInCall({ position, dispute, game }, line) {
  const id = dispute || openCall({ game }, false);
  if (line) await write("Disputes/AskInDispute", { dispute: id, position, line });
  location.hash = link(["calls", id]);
}

/**
 * @param {Setting} setting
 * @param {Api.Adjudication} ruled
 * @param {string} words
 * @param {(line: string) => Promise<unknown>} ask
 * @param {boolean} [stored] Whether the question is in a call already.
 */
export function answered(setting, ruled, words, ask, stored = Boolean(setting.dispute)) {
  const { position, ruleset, dispute, state, onward, note, actions } = setting;
  const supply = (/** @type {string[]} */ lines) => {
    const [facts, move] = [lines.filter(isStatement), lines.find((line) => !isStatement(line))];
    return facts.length && state ? state(facts, move ?? ruled.move) : ask(move ?? ruled.move);
  };
  const answerable = ruled.needs.filter((need) => state || !isStatement(need));
  const decided = ruled.verdict === "VERDICT_LEGAL" || ruled.verdict === "VERDICT_ILLEGAL";
  return [
    verdictCard(
      ruled,
      words,
      note,
      answerable.length > 0 && needsForm(answerable, setting, supply),
      h(
        "div",
        "buttons",
        isJudge() &&
          button(
            dispute ? "Back to the call" : "Make this a call",
            () => keepInCall(setting, !stored && ruled.move),
            dispute && !answerable.length ? "primary" : "",
          ),
        decided && showPlayers(ruled, ruleset.name, position),
        actions
          ? actions(ruled)
          : onward &&
              ruled.verdict === "VERDICT_LEGAL" &&
              button(onward.words, () => onward.play(ruled.move)),
      ),
    ),
    isOfficial() && precedents({ question: { position, line: ruled.move } }, dispute),
  ];
}

/**
 * @param {Setting} setting
 * @param {string} line
 * @param {string} words
 */
async function valued({ position }, line, words) {
  const { fact } = await call("Games/EvaluateFact", { position, line });
  return h(
    "section",
    { class: `verdict ${fact?.reason ? fact.value : "plain"}`, "aria-label": "Answer" },
    h(
      "div",
      "top",
      h("p", "word", fact?.reason ? spoken(fact.value) : capital(fact?.value ?? "")),
      h("p", "asked", words),
    ),
    fact?.reason && h("div", "stack", h("p", "reason prose", fact.reason)),
  );
}

/**
 * @param {string} words
 * @param {() => unknown} pick
 * @param {import("../lib/dom.js").Leaf[]} [beside]
 */
const move = (words, pick, beside) =>
  h("li", "", button([h("span", "grow", words), beside, icon("on")], pick, "row"));

/**
 * What keeps a move on offer from being simply legal now.
 * @param {Api.Offer} offer
 */
const caveats = ({ verdict, passes }) => [
  passes > 0 && h("span", "faint small", passes === 1 ? "after a pass" : `after ${passes} passes`),
  verdict !== "VERDICT_LEGAL" && verdictPill(verdict),
];

/**
 * @param {Setting} setting
 * @param {(line: string) => Promise<unknown>} ask
 */
function offers(setting, ask) {
  const scene = { ...setting, offers: setting.offered.options };
  const [sheets, top, list] = [h("div", "stack"), h("div", "stack"), h("div", "stack")];
  let query = "";
  const filter = input(
    "Find a move",
    { value: "", set: (typed) => ((query = typed), update()) },
    { type: "search" },
  );
  const update = () => {
    const { table, ruleset, onward } = setting;
    const { options, guidance } = setting.offered;
    const passing = table.pending.length > 0 && ruleset.verbs.some(({ name }) => name === "pass");
    const all = options.map((offer) => ({ offer, words: capital(sentence(offer.line, table.pieces)) }));
    const found = matching(all, query, ({ words }) => words);
    Object.assign(scene, { table, offers: options });
    filter.hidden = all.length <= LISTED && !query;
    fill(sheets, guidance.map(sheet));
    fill(top, table.awaited && h("p", "faint", prompt(table.awaited.text)));
    fill(
      list,
      found.length
        ? h(
            "ul",
            "rows",
            found
              .slice(0, LISTED)
              .map(({ offer, words }) => move(words, () => ask(offer.line), caveats(offer))),
          )
        : empty("No such move is on offer."),
      found.length > LISTED && h("p", "faint", `${found.length - LISTED} more. Type a word to find one.`),
      onward &&
        passing &&
        h(
          "div",
          "buttons",
          button("Everyone passes", () => onward.play("resolve")),
        ),
    );
  };
  update();
  const typed = kept("typed", { line: "" });
  const parts = [
    sheets,
    panel(
      "Moves on offer",
      top,
      filter,
      list,
      fold("Another move", moveForm(scene, ask)),
      fold(
        "Type a line of notation",
        form(
          "Ask this line",
          () => ask(typed.value.line),
          input("Line", bound(typed, "line"), {
            class: "mono",
            autocapitalize: "off",
            spellcheck: "false",
            required: true,
          }),
        ),
      ),
    ),
  ];
  return { parts, update };
}

/**
 * Asks what was chosen or drawn, when nothing else can happen until that is known.
 * @param {Setting} setting
 * @param {string[]} verbs
 */
export function halt({ table, offered: { options }, onward }, verbs) {
  const halted =
    options.length > 0 &&
    options.every(({ move, verdict }) => verbs.includes(move?.verb ?? "") && verdict === "VERDICT_LEGAL");
  const one = (/** @type {Api.Offer} */ { line }) =>
    move(capital(sentence(line, table.pieces)), () => onward?.play(line, "resolve all"));
  return (
    halted &&
    panel(
      "First, what happened?",
      h("p", "faint", "The table is waiting for a choice, or for chance."),
      h("ul", "rows", options.map(one)),
    )
  );
}

/**
 * @param {Setting} setting
 * @param {(line: string) => unknown} [onAsked]
 */
export function bench(setting, onAsked) {
  const { questions = [] } = setting;
  const answer = h("div", "stack answer");
  let asked = "";
  /** @type {(line: string, about?: Setting) => Promise<void>} */
  const ask = async (line, about = setting) => {
    const { pieces } = setting.table;
    const words = questions.find(({ value }) => value === line)?.name ?? capital(sentence(line, pieces));
    if (/^show\s/.test(line)) fill(answer, await valued(about, line, words));
    else {
      const ruled = await adjudicate(about, line);
      fill(answer, ruled && answered(about, ruled, words, (next) => ask(next, about)));
    }
    asked = line;
    onAsked?.(line);
    reveal(answer);
  };
  const offered = offers(setting, ask);
  const element = h(
    "div",
    "stack",
    answer,
    questions.length > 0 &&
      panel(
        "What is the question?",
        h(
          "ul",
          "rows",
          questions.map(({ name, value }) => move(name, () => ask(value))),
        ),
      ),
    offered.parts,
  );
  /**
   * Takes in a table that has changed. The forms stay as they are, and so does the verdict, marked as old.
   * @param {Pick<Setting, "table" | "offered">} scene
   */
  const update = (scene) => {
    Object.assign(setting, scene);
    offered.update();
    if (!asked) fill(answer);
    if (!asked || answer.querySelector(".outdated")) return;
    const again = button("Ask it on the new table", () => ask(asked));
    answer.prepend(
      h(
        "div",
        { class: "notice needs-fact outdated", role: "status" },
        h("strong", "", "The game has moved on since this answer."),
        h("div", "buttons", again),
      ),
    );
  };
  /** Puts something in the place of the verdict. @param {Child} contents */
  const show = (contents) => {
    asked = "";
    fill(answer, contents);
    reveal(answer);
  };
  return { element, ask, update, show };
}
