// Where a call is and whom it concerns. Only what a judge has changed is sent, so that two can work on it.

import { Failure, pages } from "../lib/api.js";
import { freshId, h } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { matching } from "../lib/library.js";
import { live, refresh } from "../lib/live.js";
import { post } from "../lib/outbox.js";
import { playerNamed, rosterOf } from "../lib/roster.js";
import { choose, chosen, newTournaments, session } from "../lib/session.js";
import { joined } from "../lib/words.js";
import { gameTitle } from "../games/list.js";
import { button, form, input, select } from "../ui/controls.js";
import { picker } from "../ui/picker.js";
import { described, nameNow, players } from "./state.js";

/**
 * @typedef {object} Desk
 * @property {() => import("./state.js").Briefing} briefing The call as it now stands.
 * @property {(key?: string) => void} entered Tells the page that a form has made its entry.
 * @property {(step: string) => void} unfold
 */

const SEATS = ["First", "Second", "Third", "Fourth"];

/**
 * A player's name, with the roster's to choose from.
 * @param {string} label
 * @param {import("../ui/controls.js").Bound} name
 * @param {string | undefined} tournament
 */
export function nameInput(label, name, tournament) {
  const list = freshId();
  const field = input(label, name, { maxlength: 200, autocapitalize: "words", list });
  const options = rosterOf(tournament).players.map((own) => h("option", { value: own.name }));
  field.append(h("datalist", { id: list }, options));
  return field;
}

/** Whether there are tournaments, and nobody has said which is this call's. @param {Desk} desk */
const lacksTournament = ({ briefing }) =>
  briefing().dispute.details.tournament === undefined && session.tournaments.length > 0;

/** @param {Desk} desk */
export function checkTournament(desk) {
  if (lacksTournament(desk))
    throw new Failure({
      kind: "INVALID",
      message: "first say, at the top, which tournament this call is in",
    });
}

/**
 * Asks for the tournament of a call that has none, or when one has been added since the judge chose.
 * @param {Desk} desk
 */
export function tournamentQuestion(desk) {
  const now = () => desk.briefing().dispute;
  const isAsked = () =>
    lacksTournament(desk) || (now().state === "STATE_OPEN" && newTournaments().length > 0);
  const answer = (/** @type {string} */ tournament) => () => {
    if (tournament || newTournaments().length) choose(tournament);
    if (tournament !== now().details.tournament)
      post("Disputes/DescribeDispute", { dispute: now().dispute, details: { tournament } });
    refresh();
  };
  const names = () => session.tournaments.map(({ name }) => name);
  const question = () =>
    h(
      "div",
      "notice needs-fact",
      h("strong", "", "Which tournament is this call in?"),
      lacksTournament(desk)
        ? "Until it has one, its penalties count for nothing and it is in no report."
        : `${newTournaments().join(" and ")} has been added. This call is in ${now().details.tournament || "none"}.`,
      h(
        "div",
        "buttons",
        names().map((name) => button(name, answer(name))),
        button("None", answer("")),
      ),
    );
  return live(
    () => isAsked() && [names(), now().details.tournament],
    () => isAsked() && question(),
  );
}

/** @param {import("../lib/kept.js").Kept<{game: string | null}>} draft @param {string} stored */
function gamePicker(draft, stored) {
  /** @type {Promise<Api.ListGamesResponse[]> | undefined} */
  let games;
  const suggest = async (/** @type {string} */ query) => {
    games ??= pages("Games/ListGames", {});
    const listed = await games.catch((error) => ((games = undefined), Promise.reject(error)));
    const all = listed.flatMap((page) => page.games).reverse();
    return matching(
      all.map((own) => ({ value: own.game, words: gameTitle(own), about: joined(own.ruleset, own.game) })),
      query,
      (own) => `${own.words} ${own.value}`,
    );
  };
  const game = draft.value.game ?? stored;
  return picker({
    label: "Stored game, if there is one",
    suggest,
    picked: game ? [{ value: game, words: game }] : [],
    set: ([picked]) => draft.set({ game: picked?.value ?? "" }),
  });
}

/** @param {Desk} desk */
export function detailsForm(desk) {
  const now = () => desk.briefing().dispute;
  const untouched = /** @type {string | null} */ (null);
  const draft = kept(`call.${now().dispute}.details`, {
    tournament: untouched,
    round: untouched,
    table: untouched,
    summary: untouched,
    game: untouched,
    /** By a player's name, what it is to become. */
    renamed: /** @type {Record<string, string>} */ ({}),
    added: /** @type {string[]} */ ([]),
  });
  const FIELDS = /** @type {const} */ (["tournament", "round", "table", "summary", "game"]);
  const tournament = () => draft.value.tournament ?? now().details.tournament;
  /** The details that this judge has changed. The usual round goes with a table. */
  const changes = () => {
    const changed = FIELDS.filter((name) => ![null, now().details[name] ?? ""].includes(draft.value[name]));
    /** @type {Api.Loose<Api.DisputeDetails>} */
    const all = Object.fromEntries(changed.map((name) => [name, draft.value[name]?.trim()]));
    if (all.table && !now().details.round) all.round ??= stored("round") || undefined;
    return all;
  };
  const stored = (/** @type {typeof FIELDS[number]} */ name) =>
    now().details[name] ?? (name === "round" ? rosterOf(tournament()).round || chosen.value.round : "");
  const save = () => {
    const { renamed, added } = draft.value;
    const corrections = [
      ...Object.entries(renamed).map(([from, to]) => ({ from: nameNow(now(), from), to: to.trim() })),
      ...added.map((to) => ({ from: "", to: to.trim() })),
    ].filter(({ from, to }) => from !== to);
    const details = { ...changes(), ...(corrections.length ? { corrections } : {}) };
    if (details.round) chosen.set({ round: details.round });
    if (Object.keys(details).length)
      post("Disputes/DescribeDispute", { dispute: now().dispute, details }, draft);
    desk.unfold(now().state === "STATE_OPEN" ? "rule" : "");
    desk.entered();
  };
  const bind = (/** @type {typeof FIELDS[number]} */ name) => ({
    value: draft.value[name] ?? stored(name),
    set: (/** @type {string} */ value) => (draft.set({ [name]: value }), refresh()),
  });
  /** @type {(label: string, name: typeof FIELDS[number], attributes?: import("../lib/dom.js").Attributes) => HTMLElement} */
  const field = (label, name, attributes) =>
    live(
      () => stored(name),
      () => input(label, bind(name), { maxlength: 200, ...attributes }),
    );

  const seated = () => players({ details: described(now().details, changes()) });
  const blanks = () => Math.max(2 - seated().length, draft.value.added.length);
  const names = () => {
    const [all, { renamed, added }] = [seated(), draft.value];
    const keyOf = (/** @type {string} */ name) =>
      Object.keys(draft.value.renamed).find((own) => nameNow(now(), own) === name) ?? name;
    const known = all.map((name) => ({
      value: new Map(Object.entries(renamed)).get(keyOf(name)) ?? name,
      key: `player ${name}`,
      set: (/** @type {string} */ to) => (
        draft.set({ renamed: { ...draft.value.renamed, [keyOf(name)]: to } }),
        refresh()
      ),
    }));
    const others = Array.from({ length: blanks() }, (_, at) => ({
      value: added[at] ?? "",
      key: `added ${at}`,
      set(/** @type {string} */ to) {
        const length = Math.max(draft.value.added.length, at + 1);
        draft.set({
          added: Array.from({ length }, (_, own) => (own === at ? to : (draft.value.added[own] ?? ""))),
        });
        refresh();
      },
    }));
    return [...known, ...others].map((own, at) =>
      nameInput(SEATS[at] ? `${SEATS[at]} player` : `Player ${at + 1}`, own, tournament()),
    );
  };
  const strangers = () => {
    const [roster, { renamed, added }] = [rosterOf(tournament()), draft.value];
    const all = [
      ...seated().filter((name) => !Object.hasOwn(renamed, name)),
      ...Object.values(renamed),
      ...added,
    ];
    return all.filter((name) => roster.players.length && name.trim() && !playerNamed(roster, name));
  };
  const another = () => {
    draft.set({ added: Array.from({ length: blanks() + 1 }, (_, at) => draft.value.added[at] ?? "") });
    refresh();
  };
  const tournaments = () => [
    ...new Set([stored("tournament"), ...session.tournaments.map(({ name }) => name)].filter(Boolean)),
  ];
  return form(
    "Save details",
    save,
    h(
      "div",
      "pair",
      field("Table", "table", { inputmode: "numeric" }),
      field("Round", "round", { inputmode: "numeric" }),
    ),
    live(() => [seated(), blanks(), tournament(), rosterOf(tournament()).players.length], names, "pair"),
    live(
      strangers,
      () => strangers().length > 0 && h("p", "faint small", `Not on the roster: ${strangers().join(", ")}.`),
    ),
    h("div", "buttons", button("Add a name", another, "quiet")),
    field("What it is about", "summary"),
    live(
      () => [stored("tournament"), tournaments()],
      () =>
        tournaments().length > 0 &&
        select("Tournament", bind("tournament"), [["", "None"], ...tournaments().map((own) => [own])]),
    ),
    live(
      () => stored("game"),
      () => gamePicker(draft, stored("game")),
    ),
  );
}
