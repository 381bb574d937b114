// A call's smaller forms. None waits for the network.

import { h } from "../lib/dom.js";
import { kept } from "../lib/kept.js";
import { live } from "../lib/live.js";
import { post } from "../lib/outbox.js";
import { Failure } from "../lib/api.js";
import { bound, button, form, input } from "../ui/controls.js";
import { dialog } from "../ui/parts.js";
import { timer } from "./common.js";
import { checkTournament, nameInput } from "./details.js";
import { players } from "./state.js";

/** @typedef {import("./details.js").Desk} Desk */

/**
 * A name, with the call's players to tap.
 * @param {string} label
 * @param {import("../ui/controls.js").Bound} name
 * @param {Desk} desk
 */
function who(label, name, { briefing }) {
  const field = nameInput(label, name, briefing().dispute.details.tournament);
  const pick = (/** @type {string} */ player) => {
    field.querySelectorAll("input").forEach((control) => (control.value = player));
    name.set(player);
  };
  const all = () => players(briefing().dispute);
  return [field, live(all, () => all().map((player) => button(player, () => pick(player), "chip")), "chips")];
}

/** @param {string} id */
export const accountDraft = (id) => kept(`call.${id}.account`, { player: "", text: "" });

/** @param {Desk} desk */
export function accountForm(desk) {
  const { dispute } = desk.briefing().dispute;
  const draft = accountDraft(dispute);
  return form(
    "Record account",
    () => desk.entered(post("Disputes/RecordAccount", { dispute, account: draft.value }, draft)),
    who("Player", bound(draft, "player"), desk),
    input("What they say", bound(draft, "text"), { rows: 3, required: true, maxlength: 10000 }),
  );
}

/** @param {Desk} desk */
export function appealForm(desk) {
  const { dispute } = desk.briefing().dispute;
  const draft = kept(`call.${dispute}.appeal`, { player: "", text: "" });
  return form(
    "Appeal to the head judge",
    () => desk.entered(post("Disputes/AppealDispute", { dispute, appeal: draft.value }, draft)),
    who("Who appeals", bound(draft, "player"), desk),
    input("On what grounds", bound(draft, "text"), { rows: 2, maxlength: 10000 }),
  );
}

/** @param {Desk} desk */
export function leaveForm(desk) {
  const { dispute } = desk.briefing().dispute;
  const draft = kept(`call.${dispute}.leave`, { note: "" });
  const answer = (/** @type {boolean} */ grant) => () => {
    if (!grant && !draft.value.note.trim())
      throw new Failure({ kind: "INVALID", message: "give the judge your reason for refusing" });
    desk.entered(post("Disputes/AnswerLeave", { dispute, grant, ...draft.value }, draft));
  };
  return [
    input("Your reason", bound(draft, "note"), { rows: 2 }),
    h("div", "buttons", button("Give leave", answer(true), "primary"), button("Refuse", answer(false))),
  ];
}

/**
 * The extension: as it was typed or else, from the second minute on, the time that the call has taken.
 * @param {Desk} desk
 * @param {import("../lib/kept.js").Kept<{minutes: string | null}>} draft
 */
export function extension({ briefing }, draft) {
  const minutes = () => {
    const { seconds, decision, events } = briefing().dispute;
    const given = (decision ?? events.findLast((event) => event.proposed)?.proposed?.decision)
      ?.extensionMinutes;
    return draft.value.minutes ?? String(Math.max(seconds > 60 ? Math.ceil(seconds / 60) : 0, given ?? 0));
  };
  let shown = minutes();
  const field = live(
    () => (draft.value.minutes === null ? (shown = minutes()) : shown),
    () => [
      input(
        "Extension for the whole call, in minutes",
        { value: minutes(), set: (typed) => draft.set({ minutes: typed }) },
        { type: "number", min: 0, max: 1440, inputmode: "numeric" },
      ),
      h("p", "faint small", "The call has taken ", timer(briefing().dispute), " so far."),
    ],
    "field",
  );
  return { field, minutes: () => Number(minutes()) };
}

/** @param {Desk} desk */
export function upholdForm(desk) {
  const { dispute } = desk.briefing().dispute;
  const draft = kept(`call.${dispute}.uphold`, { note: "", minutes: /** @type {string | null} */ (null) });
  const { field, minutes } = extension(desk, draft);
  const uphold = () => ({ note: draft.value.note, extensionMinutes: minutes() });
  return form(
    "Uphold the ruling",
    () => desk.entered(post("Disputes/DecideAppeal", { dispute, uphold: uphold() }, draft)),
    input("Your reason", bound(draft, "note"), { rows: 2 }),
    field,
  );
}

/** @param {Desk} desk */
export function closeButton(desk) {
  const { dispute } = desk.briefing().dispute;
  const draft = kept(`call.${dispute}.close`, { note: "" });
  const ask = () => {
    checkTournament(desk);
    dialog("Close without a ruling?", "sheet", (close) => [
      h(
        "p",
        "",
        "No ruling, penalty or extension is given. What you have typed is kept, and the call can be reopened.",
      ),
      form(
        "Close the call",
        () => (close(), desk.entered(post("Disputes/CloseDispute", { dispute, ...draft.value }, draft))),
        input("Why, if you wish to say", bound(draft, "note"), { maxlength: 10000 }),
      ),
      h("div", "buttons", button("Keep it open", close)),
    ]);
  };
  return h("div", "buttons", button("Close without a ruling", ask, "quiet"));
}

/** @param {Desk} desk */
export function reopenForm(desk) {
  const { dispute } = desk.briefing().dispute;
  const draft = kept(`call.${dispute}.reopen`, { note: "" });
  return form(
    "Reopen the call",
    () => desk.entered(post("Disputes/ReopenDispute", { dispute, ...draft.value }, draft)),
    input("Why, if you wish to say", bound(draft, "note"), { maxlength: 10000 }),
  );
}
