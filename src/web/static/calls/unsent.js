// Entries that were refused, or that somebody else left here. Each stays in view until it is dealt with.

import { Failure } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { forget, kept } from "../lib/kept.js";
import { live, refresh } from "../lib/live.js";
import { discard, entries, isOwn, sendAgain } from "../lib/outbox.js";
import { session } from "../lib/session.js";
import { joined, link, place, timeOfDay } from "../lib/words.js";
import { button } from "../ui/controls.js";
import { trouble } from "../ui/parts.js";
import { decisionView, told } from "./record.js";
import { briefingOf, eventOf, recall } from "./state.js";

/** @typedef {import("../lib/outbox.js").Entry} Entry */

/** By the last word of a draft's key, the step of a call in which it is typed. */
const STEPS = new Map(Object.entries({ account: "hear", ruling: "rule" }));

export const stranded = () => entries().filter((entry) => session.me && (entry.refusal || !isOwn(entry)));

/** @param {Entry} entry */
function contents(entry) {
  const { request } = entry;
  const [event, decision] = [eventOf(entry), request.decision ?? request.overturn];
  if (decision) return decisionView({ decision });
  if (event) return h("div", "", h("strong", "", told(event)[0]), told(event)[1]);
  const records = request.records?.map((/** @type {Api.File} */ { name }) => name).join(", ");
  return h("p", "prose", joined(request.line, request.reason, records, request.ruleset));
}

/**
 * Puts an entry's text back into its form.
 * @param {Entry} entry
 */
function edit(entry) {
  const { key = "", value = {} } = entry.typed ?? {};
  const draft = kept(key, {});
  if (Object.values(draft.changes).some(Boolean) && !confirm("Replace what you have typed there since?"))
    return;
  forget(key);
  draft.set(value);
  discard(entry);
  const name = key.split(".").at(-1) ?? "";
  history.pushState(null, "", link(["calls", entry.request.dispute], { step: STEPS.get(name) ?? name }));
  dispatchEvent(new HashChangeEvent("hashchange"));
}

/** @param {Entry} entry */
const placeOf = ({ request: { dispute, game } }) =>
  dispute ? place(briefingOf(dispute)?.dispute.details) || `Call ${dispute}` : game && `Game ${game}`;

/** @param {Entry} entry */
function notice(entry) {
  const { request, refusal, by, at, typed } = entry;
  const [id, game] = [request.dispute, request.game];
  const where = placeOf(entry);
  if (id) void recall(id).then(refresh);
  return h(
    "section",
    "panel stack stranded",
    h(
      "div",
      "",
      h("h2", "", isOwn(entry) ? "This was not stored" : `${by} left this unsent`),
      h(
        "p",
        "faint",
        where && [h("a", { href: link(id ? ["calls", id] : ["games", game]) }, where), " · "],
        at > 0 && timeOfDay(new Date(at).toISOString()),
      ),
    ),
    contents(entry),
    refusal ? trouble(new Failure(refusal)) : h("p", "faint", `It is sent when ${by} signs in here again.`),
    h(
      "div",
      "buttons",
      isOwn(entry) && [
        typed?.value && button("Edit", () => edit(entry), "primary"),
        button("Send again", () => sendAgain(entry)),
      ],
      button("Discard", () => confirm("Throw this entry away?") && discard(entry), "quiet"),
    ),
  );
}

export const strandedEntries = () =>
  live(
    () => [stranded(), stranded().map(placeOf)],
    () => stranded().map(notice),
    "stack notices",
  );
