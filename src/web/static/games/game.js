// A stored game, live: its table at any point, its timeline, and questions about it.

import { openCall } from "../calls/common.js";
import { rulingDraft } from "../calls/ruling.js";
import { remember } from "../lib/address.js";
import { call, isPassing, pages, stream } from "../lib/api.js";
import { fill, h } from "../lib/dom.js";
import { live, refresh } from "../lib/live.js";
import { coalesced, every, pause } from "../lib/pace.js";
import { isHeadJudge, isJudge, isOfficial, rulesetNamed, rulesetTitle, session } from "../lib/session.js";
import { fact, joined, link } from "../lib/words.js";
import { drawTable } from "../tables/table.js";
import { button, choices } from "../ui/controls.js";
import { icon } from "../ui/icons.js";
import { dialog, heading, later, pill, trouble } from "../ui/parts.js";
import { allowForm, lastRefused, playerCards } from "./desk.js";
import { gameTitle } from "./list.js";
import { questions } from "./questions.js";
import { confirmRewind } from "./rewind.js";
import { keepInView, shown, timeline, wordsOf } from "./timeline.js";

/**
 * How often a game is looked at, in milliseconds. A stream would hold one of the six connections that a
 * browser allows all its tabs over plain HTTP.
 */
const POLL = 1500;

/**
 * @param {string} game
 * @param {AbortSignal} signal
 */
async function verification(game, signal) {
  const found = [];
  for await (const one of stream("Games/Verify", { game }, signal)) found.push(one);
  const bad = found.find(({ outcome }) => outcome !== "OUTCOME_VERIFIED");
  if (!bad) return found[0] && pill(`Log verifies to event ${found[0].events}`, "legal");
  const tampered = bad.outcome === "OUTCOME_TAMPERED";
  return h(
    "p",
    `notice ${tampered ? "illegal" : "needs-fact"}`,
    h("strong", "", tampered ? "The log has been tampered with" : "Today's engine disagrees"),
    bad.detail,
  );
}

/**
 * Says so if a game's edition is no longer the newest.
 * @param {string} game
 * @param {Api.Table} table
 */
async function outdated(game, { edition, editionHash }) {
  if (!edition.startsWith("latest")) return undefined;
  const position = { game, edition: "latest", asPlayed: true };
  const newest = await call("Games/GetTable", { position }).catch(() => undefined);
  return (
    newest &&
    newest.editionHash !== editionHash &&
    h(
      "p",
      "notice needs-fact",
      "The rulings or the cards have changed since. This game keeps those that it had.",
    )
  );
}

/** @param {import("../main.js").Visit} visit */
export async function gamePage({ path: [typed = ""], query, signal }) {
  const summary = await call("Games/GetGame", { game: typed });
  const { game } = summary;
  const readLog = async (first = 1) =>
    (await pages("Games/ReadLog", { game, pageToken: String(first) })).flatMap((page) => page.events);
  const [dispute, ruleset] = [query.get("call") ?? "", rulesetNamed(summary.ruleset)];
  let events = await readLog();
  /** The event that the table is shown after; 0 follows the game. */
  let at = Number(query.get("at")) || 0;
  let { head } = summary;
  /** @type {Api.Table | undefined} */
  let table;
  const unfolded = new Map();
  const [tablePane, linePane, askPane, caption, verified] = [
    h("div", "stack"),
    h("div", "scroller"),
    h("div", "stack"),
    h("div", "caption"),
    h("div"),
  ];
  /** @type {HTMLInputElement} */
  const slider = h("input", {
    type: "range",
    min: 0,
    "aria-label": "Point in the game",
    oninput: () => goToStop(slider.valueAsNumber),
  });

  const stop = () => shown(events).findLastIndex(({ seq }) => !at || seq <= at);
  const goToStop = (/** @type {number} */ index) => go(shown(events)[Math.max(index, 0)]?.seq ?? 0);
  const go = (/** @type {number} */ seq) => {
    at = seq >= (shown(events).at(-1)?.seq ?? 0) ? 0 : seq;
    remember({ at: at ? String(at) : "" });
    unfolded.forEach((open, key) => open || unfolded.delete(key));
    drawPoint();
    void drawTablePanes();
  };
  const rewind = () => {
    const point = String(at);
    const propose = () => {
      const id = dispute || openCall({ game }, false);
      rulingDraft(id).set({ remedy: "REMEDY_REWIND", point });
      location.hash = link(["calls", id], { step: "rule" });
    };
    const policy = session.tournaments.find(({ name }) => name === fact(summary.tags, "tournament"))?.policy;
    const needsCall = dispute || (policy?.rewindNeedsHeadJudge && !isHeadJudge());
    const words = dispute ? "Use this in the ruling" : "Open a call, to ask the head judge";
    return confirmRewind(game, point, needsCall ? { words, choose: propose } : undefined, () =>
      catchUp().then(() => go(Infinity)),
    );
  };
  const drawPoint = () => {
    const [stops, index] = [shown(events), stop()];
    const here = stops[index];
    Object.assign(slider, {
      max: String(stops.length - 1),
      value: String(index),
      ariaValueText: here && `Event ${here.seq}: ${wordsOf(here)}`,
    });
    fill(
      caption,
      h(
        "p",
        "grow",
        h("strong", "", at ? `After event ${at}` : "Now"),
        " ",
        here?.abandoned && [pill("Abandoned"), " "],
        h("span", "faint", here && wordsOf(here)),
      ),
      at > 0 &&
        h(
          "div",
          "buttons",
          isJudge() && button([icon("rewind"), "Rewind to here"], rewind),
          button("Now", () => go(Infinity)),
        ),
    );
    const scrolled = linePane.scrollTop;
    fill(linePane, timeline(events, at || Infinity, unfolded, go));
    linePane.scrollTop = scrolled;
    requestAnimationFrame(() => keepInView(linePane));
  };
  /** @param {Api.Table} own */
  const drawing = (own) =>
    drawTable(own, events.find(({ editionHash }) => editionHash === own.editionHash)?.time);
  const showPlayers = async () => {
    const seen = await call("Games/GetTable", { position: { game, at: at ? String(at) : "", public: true } });
    dialog("What both players can see", "players public", () => drawing(seen));
  };
  /** The questions about one point. They outlast any moves, so nothing in them is wiped. @type {{at: string, pane: ReturnType<typeof questions>} | undefined} */
  let asking;
  let [drawn, editionNews] = ["", { hash: "", element: h("div") }];
  const drawTablePanes = coalesced(async (overtaken) => {
    const position = { game, at: at ? String(at) : "" };
    try {
      const [now, offered] = await Promise.all([
        call("Games/GetTable", { position }),
        call("Games/ListOptions", { position }),
      ]);
      const key = `${position.at} ${position.at || now.revision}`;
      if (overtaken() || !ruleset || key === drawn) return;
      [drawn, table] = [key, now];
      if (editionNews.hash !== now.editionHash)
        editionNews = { hash: now.editionHash, element: later(() => outdated(game, now)) };
      fill(
        tablePane,
        drawing(now),
        editionNews.element,
        isOfficial() &&
          h("div", "buttons", button([icon("turn"), "Show the players this table"], showPlayers)),
      );
      if (asking?.at === position.at) return asking.pane.update({ table, offered });
      asking = {
        at: position.at,
        pane: questions({ ...position, ruleset, dispute, catchUp }, { table, offered }),
      };
      fill(askPane, asking.pane.element);
    } catch (error) {
      drawn = "";
      const failed = () => [trouble(error), h("div", "buttons", button("Try again", drawTablePanes))];
      fill(tablePane, failed());
      if (asking?.at === position.at && isPassing(error)) return;
      asking = undefined;
      fill(askPane, failed());
    }
  });
  const verify = coalesced(async () => {
    if (!isOfficial()) return;
    fill(verified, await verification(game, signal).catch(() => pill("Log not verified")));
    await pause(2000);
  });
  /** @type {() => Promise<void>} */
  const catchUp = coalesced(async () => {
    const now = await call("Games/GetGame", { game });
    if (now.head === head) return drawn ? undefined : drawTablePanes();
    const more = await readLog((events.at(-1)?.seq ?? 0) + 1);
    // A rewind changes which of the earlier events are abandoned.
    events = more.some(({ kind }) => kind === "rewind") ? await readLog() : [...events, ...more];
    head = now.head;
    drawPoint();
    void verify();
    await drawTablePanes();
    refresh();
  });
  void every(POLL, signal, catchUp);
  void verify();
  await drawTablePanes();
  drawPoint();

  const panes = h(
    "div",
    { class: "panes", "data-tab": query.get("tab") ?? "table" },
    h("section", { class: "pane-table panel", "aria-label": "The table" }, tablePane),
    h("section", "pane-timeline panel", h("h2", "", "Timeline"), linePane),
    h("section", { class: "pane-ask", "aria-label": "Questions" }, askPane),
  );
  const step = (/** @type {string} */ name, /** @type {string} */ label, /** @type {number} */ by) =>
    button(icon(name), () => goToStop(stop() + by), { "aria-label": label });
  const tabs = choices(
    "View",
    { value: panes.dataset.tab ?? "", set: (tab) => remember({ tab: (panes.dataset.tab = tab) }) },
    [
      ["table", "Table"],
      ["timeline", "Timeline"],
      ["ask", session.me?.game === game ? "Play" : "Ask"],
    ],
  );
  tabs.classList.add("pane-tabs");
  return [
    heading(gameTitle(summary), {
      back: dispute ? ["The call", link(["calls", dispute])] : ["Games", link(["games"])],
      under: joined(
        rulesetTitle(summary.ruleset),
        fact(summary.tags, "tournament"),
        session.me?.game === game && `You play ${session.me.seat}`,
      ),
    }),
    h(
      "div",
      "spread wrap about-game",
      verified,
      isJudge() && !dispute && button("Call on this game", () => openCall({ game })),
    ),
    h(
      "section",
      { class: "scrubber", "aria-label": "Scrubber" },
      h("div", "spread", step("back", "One event back", -1), slider, step("on", "One event on", 1)),
      caption,
    ),
    isJudge() &&
      live(
        () => lastRefused(events)?.seq,
        () => {
          const refused = lastRefused(events);
          const current = () => ({
            revision: at ? undefined : table?.revision,
            refused: lastRefused(events),
          });
          return refused && allowForm(game, refused, catchUp, current);
        },
      ),
    tabs,
    panes,
    isJudge() &&
      table &&
      playerCards(
        game,
        table.seats.map(({ name }) => name),
      ),
  ];
}
