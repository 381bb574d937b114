// A game's events as turns, with each response under the action that it answers.

import { h } from "../lib/dom.js";
import { keyed, sentence, split, unquote } from "../lib/notation.js";
import { capital, counted, editionWords } from "../lib/words.js";
import { pill, verdictPill } from "../ui/parts.js";

/** A judge's acts, which are shown as written besides whatever follows from them. */
const JUDGES = new Map(
  Object.entries({
    rewind: "Rewinds to",
    apply: "Applies the edition",
    allow: "Allows the move",
    deny: "Denies the move",
    ignore: "Sets aside the unread text of",
  }),
);

/**
 * The events worth a row. A submitted line is left out where what followed from it says the same in words.
 * @param {Api.Event[]} events
 */
export function shown(events) {
  const causes = new Set(events.map((event) => event.cause));
  const isRetold = (/** @type {Api.Event} */ { seq, cause, kind }) =>
    !cause && causes.has(seq) && !JUDGES.has(kind) && kind !== "chance";
  return events.filter((event) => event.text && !isRetold(event));
}

/** @param {Api.Event} event */
export function wordsOf({ text, cause, kind, time }) {
  if (kind === "created") return text.replace("edition latest", editionWords("latest", time));
  if (cause) return capital(text);
  const act = JUDGES.get(kind);
  if (!act) return capital(sentence(text));
  const words = split(text, " ").slice(2).map(keyed);
  const [object = "", why] = ["", "why"].map((name) =>
    unquote(words.find(({ key }) => key === name)?.value ?? ""),
  );
  return (
    `${act} ${kind === "apply" ? object.replace(/^latest$/, "of that day") : object}`.trim() +
    (why ? `: ${why}` : "")
  );
}

/**
 * Scrolls a timeline, and not the page, to its current event.
 * @param {HTMLElement} scroller
 */
export function keepInView(scroller) {
  const [row, box] = [
    scroller.querySelector("[aria-current]")?.getBoundingClientRect(),
    scroller.getBoundingClientRect(),
  ];
  if (row && (row.top < box.top || row.bottom > box.bottom))
    scroller.scrollTop += row.top - box.top - box.height / 2;
}

/**
 * Runs of neighbours that are alike.
 * @template T
 * @param {T[]} items
 * @param {(item: T) => unknown} key
 * @returns {[T, ...T[]][]}
 */
function runs(items, key) {
  /** @type {[T, ...T[]][]} */
  const all = [];
  for (const item of items) {
    const last = all.at(-1);
    if (last && key(last[0]) === key(item)) last.push(item);
    else all.push([item]);
  }
  return all;
}

/**
 * @param {Api.Event[]} events
 * @param {number} at The event that the table is shown after.
 * @param {Map<string, boolean>} unfolded The turns that the reader has opened or shut.
 * @param {(seq: number) => unknown} go
 */
export function timeline(events, at, unfolded, go) {
  const rows = shown(events);
  const lines = new Map();
  for (const { seq, cause } of events) lines.set(seq, cause ? lines.get(cause) : seq);
  const firsts = new Set(runs(rows, ({ seq }) => lines.get(seq)).map(([first]) => first));
  const current = rows.findLast(({ seq }) => seq <= at);
  const row = (/** @type {Api.Event} */ event) => {
    const { seq, kind, depth, adjudication } = event;
    const refused = adjudication && adjudication.verdict !== "VERDICT_LEGAL";
    const written = firsts.has(event);
    const attributes = {
      class: `event ${written ? "written" : ""}`,
      "data-key": `event ${seq}`,
      "aria-current": event === current ? "step" : undefined,
      onclick: () => go(seq),
    };
    const words = h(
      "span",
      `grow ${depth ? "nested" : ""}`,
      JUDGES.has(kind) && [pill("Judge", "needs-judge"), " "],
      refused && [verdictPill(adjudication.verdict), " "],
      wordsOf(event),
    );
    words.style.setProperty("--depth", String(Math.min(depth, 5)));
    return h("li", "", h("button", attributes, h("span", "seq", seq), words));
  };
  const line = (/** @type {[Api.Event, ...Api.Event[]]} */ run) =>
    run[0].abandoned
      ? h("li", "abandoned", h("p", "", "Abandoned by a rewind"), h("ol", "", run.map(row)))
      : run.map(row);
  const turn = (/** @type {[Api.Event, ...Api.Event[]]} */ own) => {
    const key = String(own[0].seq);
    const contents = () =>
      runs(own, (event) => event.segment).flatMap((part) => [
        h("h3", "", part[0].segment),
        h("ol", "", ...runs(part, (event) => event.abandoned).map(line)),
      ]);
    const open = unfolded.get(key) ?? own.some((event) => event === current);
    const body = h("div", "", open && contents());
    const onclick = () => {
      unfolded.set(key, !details.open);
      body.replaceChildren(...contents());
    };
    const details = h(
      "details",
      { class: "fold", open },
      h(
        "summary",
        { "data-key": `turn ${key}`, onclick },
        h("span", "grow", own[0].turn ? `Turn ${own[0].turn}` : "Setting up"),
        own.some((event) => event.abandoned) && pill("Rewound"),
        h("span", "faint", counted(own.length, "event")),
      ),
      body,
    );
    return details;
  };
  return h("div", "timeline", runs(rows, (event) => event.turn).map(turn));
}
