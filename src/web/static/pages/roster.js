// A tournament's players and pairings.

import { remember } from "../lib/address.js";
import { call } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { forget, kept } from "../lib/kept.js";
import { matching } from "../lib/library.js";
import { live, refresh } from "../lib/live.js";
import { playerNamed, rosterOf } from "../lib/roster.js";
import { isHeadJudge, loadTournaments, session, tournament } from "../lib/session.js";
import { counted, joined, link } from "../lib/words.js";
import { nameInput } from "../calls/details.js";
import { bound, button, form, input, region, select } from "../ui/controls.js";
import { textOrFile } from "../ui/files.js";
import { dialog, empty, fold, heading, later, panel } from "../ui/parts.js";

/** @typedef {(roster: Api.Loose<Api.RosterSettings>) => Promise<void>} Amend */

const LISTED = 50;

/**
 * A form that is emptied, and says so, once its change is stored.
 * @template {object} T
 * @param {string} action
 * @param {import("../lib/kept.js").Kept<T>} draft
 * @param {(typed: T) => Promise<unknown>} save
 * @param {() => import("../lib/dom.js").Child[]} fields
 */
function saving(action, draft, save, fields) {
  let saved = false;
  return region((redraw) => {
    const submit = async () => {
      const sent = JSON.stringify(draft.value);
      await save(draft.value);
      if (JSON.stringify(draft.value) === sent) forget(draft.key);
      saved = true;
      redraw();
    };
    return [form(action, submit, ...fields()), saved && h("p", { class: "faint", role: "status" }, "Saved.")];
  });
}

/** @type {(name: string, amend: Amend) => HTMLElement} */
function forms(name, amend) {
  const list = kept(`roster.${name}.list`, { text: "", round: "" });
  const people = kept(`roster.${name}.names`, { text: "" });
  const table = kept(`roster.${name}.table`, { round: "", table: "", first: "", second: "" });
  const names = (/** @type {string} */ text) => text.split("\n").filter((line) => line.trim());
  const numeric = { inputmode: "numeric", required: true };
  const round = () => table.value.round || rosterOf(name).round;
  return panel(
    "Add to it",
    fold(
      "From a spreadsheet",
      saving(
        "Bring the list in",
        list,
        ({ text, round }) => amend({ lists: [{ name: "the list", text }], round }),
        () => [
          h(
            "p",
            "faint",
            "Players have the columns name and, if you wish, id. Pairings have round, table, player 1 and player 2, and replace the rounds that they cover.",
          ),
          textOrFile("A CSV list, or cells copied from a sheet", bound(list, "text"), {
            placeholder: "round,table,player 1,player 2",
          }),
          input("The round, for pairings that name none", bound(list, "round"), { inputmode: "numeric" }),
        ],
      ),
    ),
    fold(
      "Type in players",
      saving(
        "Add these players",
        people,
        ({ text }) => amend({ players: names(text).map((own) => ({ name: own })) }),
        () => [
          input("Names, one on each line", bound(people, "text"), {
            rows: 4,
            required: true,
            autocapitalize: "words",
          }),
        ],
      ),
    ),
    fold(
      "Type in a table",
      saving(
        "Seat them",
        table,
        ({ first, second, table }) =>
          amend({ pairings: [{ round: round(), table, players: names(`${first}\n${second}`) }] }),
        () => [
          h(
            "div",
            "pair",
            input("Table", bound(table, "table"), numeric),
            input("Round", { ...bound(table, "round"), value: round() }, numeric),
            live(
              () => rosterOf(name).players,
              () => nameInput("First player", bound(table, "first"), name),
            ),
            live(
              () => rosterOf(name).players,
              () => nameInput("Second player", bound(table, "second"), name),
            ),
          ),
          h("p", "faint small", "With no names, the table is taken away."),
        ],
      ),
    ),
  );
}

/** @type {(player: Api.Player, amend: Amend) => void} */
function editPlayer({ number, name, id }, amend) {
  const typed = { name, id };
  const field = (/** @type {keyof typeof typed} */ key) => ({
    value: typed[key],
    set: (/** @type {string} */ value) => (typed[key] = value),
  });
  dialog("A player", "sheet", (close) => [
    h("p", "faint", "A corrected name keeps its penalties."),
    form(
      "Save",
      () => amend({ players: [{ number, ...typed }] }).then(close),
      input("Name", field("name"), { required: true, maxlength: 200 }),
      input("Id, such as a membership number", field("id"), { maxlength: 200 }),
    ),
    h(
      "div",
      "buttons",
      button(
        "Take off the roster",
        () =>
          confirm("Take this player off the roster and off every table?") &&
          amend({ remove: [name] }).then(close),
        "quiet",
      ),
    ),
  ]);
}

/**
 * Names that have a penalty and are not on the roster, each to be given to its player.
 * @param {string} name
 * @param {Amend} amend
 */
async function strangers(name, amend) {
  const [roster, report] = [rosterOf(name), await call("Disputes/GetTournamentReport", { tournament: name })];
  const found = report.players.filter((own) => roster.players.length && !playerNamed(roster, own.name));
  const one = (/** @type {Api.TournamentReport_Player} */ { name: spelling }) => {
    let meant = "";
    return form(
      "Count it as theirs",
      () => amend({ players: [{ name: meant, otherNames: [spelling] }] }),
      select(`“${spelling}” is`, { value: meant, set: (own) => (meant = own) }, [
        ["", "Choose a player"],
        ...roster.players.map((own) => [own.name]),
      ]),
    );
  };
  return found.length > 0 && panel("Penalties under other names", found.map(one));
}

/** @param {import("../main.js").Visit} visit */
export async function rosterPage({ query }) {
  await loadTournaments().catch(() => {});
  const name = query.get("tournament") ?? tournament()?.name ?? session.tournaments[0]?.name;
  const top = heading("Roster", { back: ["Board", link(["calls"])], under: name });
  if (!name)
    return [
      top,
      empty("A roster is for a tournament. The organiser creates one under their own name, at the top."),
    ];
  await loadTournaments(name).catch(() => {});
  /** @type {Amend} */
  const amend = async (roster) => {
    await call("Tournaments/AmendTournament", { name, settings: { roster } });
    await loadTournaments(name);
    refresh();
  };
  const asked = { q: query.get("q") ?? "", round: query.get("round") ?? "" };
  const ask = (/** @type {Partial<typeof asked>} */ change) => (
    remember(Object.assign(asked, change)),
    refresh()
  );
  /** @type {<T>(found: T[], row: (item: T) => HTMLElement, none: string) => import("../lib/dom.js").Child} */
  const listed = (found, row, none) => [
    found.length ? h("ul", "rows", found.slice(0, LISTED).map(row)) : empty(none),
    found.length > LISTED &&
      h("p", "faint", `${found.length - LISTED} more. Type a name or a table to find one.`),
  ];
  const player = (/** @type {Api.Player} */ own) =>
    h(
      "li",
      "row",
      h(
        "span",
        "grow",
        h("strong", "", own.name),
        h("span", "faint", joined(own.id, own.otherNames.length > 0 && `also ${own.otherNames.join(", ")}`)),
      ),
      isHeadJudge() && button("Edit", () => editPlayer(own, amend), { "aria-label": `Edit ${own.name}` }),
    );
  const table = (/** @type {Api.Pairing} */ own) =>
    h(
      "li",
      "row",
      h("span", "grow", h("strong", "", `Table ${own.table}`), h("span", "", own.players.join(" v "))),
    );
  const draw = () => {
    const { players, pairings, round: last } = rosterOf(name);
    const rounds = [...new Set(pairings.map(({ round }) => round))];
    const round = rounds.includes(asked.round) ? asked.round : last;
    const tables = pairings.filter((own) => own.round === round);
    return [
      panel(
        "Pairings",
        rounds.length > 0 &&
          select(
            "Show",
            { value: round, set: (own) => ask({ round: own }) },
            rounds.map((own) => [own, `Round ${own}`]),
          ),
        listed(
          matching(tables, asked.q, (own) => `${own.table} ${own.players.join(" ")}`),
          table,
          tables.length ? "No table fits." : "No round is paired.",
        ),
      ),
      panel(
        counted(players.length, "player"),
        listed(
          matching(players, asked.q, (own) => `${own.name} ${own.id} ${own.otherNames.join(" ")}`),
          player,
          players.length ? "Nobody fits." : "Nobody is on it yet.",
        ),
      ),
    ];
  };
  const others = session.tournaments.map((own) => [own.name]);
  return [
    top,
    others.length > 1 &&
      select(
        "Tournament",
        { value: name, set: (own) => (location.hash = link(["roster"], { tournament: own })) },
        others,
      ),
    isHeadJudge() && forms(name, amend),
    isHeadJudge() &&
      live(
        () => rosterOf(name).players,
        () => later(() => strangers(name, amend).catch(() => undefined)),
      ),
    input("Find a player or a table", { value: asked.q, set: (q) => ask({ q }) }, { type: "search" }),
    live(() => [rosterOf(name), asked], draw, "columns"),
  ];
}
