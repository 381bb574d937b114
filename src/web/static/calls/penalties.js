// The penalties of a ruling that is being typed. What is sent is what the judge was shown.

import { Failure } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { live, refresh } from "../lib/live.js";
import { playerNamed, rosterOf, same } from "../lib/roster.js";
import { spoken } from "../lib/words.js";
import { button, select } from "../ui/controls.js";
import { earlierPenalties } from "./common.js";
import { nameNow, needsLeave, players } from "./state.js";

/** A penalty, and the one that the policy was `due` to give when it was chosen. @typedef {Api.Sanction & {due?: string}} Chosen */
/** @typedef {import("./state.js").Briefing} Briefing */

/**
 * What the policy calls for, if the server has said so for this player.
 * @param {Briefing} briefing
 * @param {{player: string, infraction: string}} offence
 */
const dueFor = ({ due }, { player, infraction }) =>
  due.find((one) => same(one.player, player) && one.infraction === infraction)?.penalty;

/**
 * @param {() => Briefing} briefing
 * @param {{get: () => Chosen[], set: (all: Chosen[]) => void}} typed
 */
export function penalties(briefing, typed) {
  const chosen = () =>
    typed.get().map((one) => ({ ...one, player: nameNow(briefing().dispute, one.player) }));
  /** One who has been given a penalty stays in the form, even if they leave the call. */
  const everyone = () => [
    ...new Set([...players(briefing().dispute), ...chosen().map(({ player }) => player)]),
  ];
  /** What the policy now calls for, if that is not what it called for when the penalty was chosen. */
  const changed = (/** @type {Chosen} */ one) => {
    const due = dueFor(briefing(), one);
    return one.due && due !== one.due && due !== one.penalty ? due : undefined;
  };
  const fieldset = (/** @type {string} */ player) => {
    const mine = () => chosen().find((one) => one.player === player);
    const earlier = () => briefing().earlier.filter(({ sanction }) => same(sanction?.player ?? "", player));
    const isChecked = () =>
      !briefing().dispute.details.tournament || briefing().due.some((one) => same(one.player, player));
    const set = (/** @type {string} */ infraction, /** @type {string} */ penalty = "") => {
      const usual = briefing().policy?.infractions.find(({ id }) => id === infraction)?.penalty ?? "";
      const due = dueFor(briefing(), { player, infraction }) ?? usual;
      const others = chosen().filter((one) => one.player !== player);
      typed.set(infraction ? [...others, { player, infraction, penalty: penalty || due, due }] : others);
      refresh();
    };
    const history = () => {
      const roster = rosterOf(briefing().dispute.details.tournament);
      return [
        roster.players.length > 0 &&
          !playerNamed(roster, player) &&
          h("p", "notice needs-fact", "This name is not on the roster. Check it under “Table and players”."),
        earlierPenalties(earlier()) ||
          h(
            "p",
            "faint",
            isChecked()
              ? "No earlier penalties."
              : "Earlier penalties are checked when the server has this name.",
          ),
      ];
    };
    const controls = () => {
      const [one, { policy }] = [mine(), briefing()];
      const offence = select(
        "Infraction",
        { value: one?.infraction ?? "", set, key: `infraction ${player}` },
        [["", "None"], ...(policy?.infractions ?? []).map(({ id }) => [id, spoken(id)])],
      );
      if (!one) return offence;
      const [due, instead] = [dueFor(briefing(), one), changed(one)];
      const give = (/** @type {string} */ penalty) => set(one.infraction, penalty);
      const lower = (/** @type {string} */ name) => name.replaceAll("-", " ");
      return [
        offence,
        h("p", "faint", policy?.infractions.find(({ id }) => id === one.infraction)?.about),
        select(
          "Penalty",
          { value: one.penalty, set: give, key: `penalty ${player}` },
          (policy?.penalties ?? []).map((name) => [
            name,
            spoken(name) + (name === due ? " (by policy)" : ""),
          ]),
        ),
        instead &&
          h(
            "div",
            { class: "notice needs-fact", role: "alert" },
            h("strong", "", `The policy now calls for ${lower(instead)}`),
            h(
              "div",
              "buttons",
              button(`Give ${lower(instead)}`, () => give(instead)),
              button(`Keep ${lower(one.penalty)}`, () => give(one.penalty)),
            ),
          ),
        needsLeave(policy, { sanctions: [one] }) && h("p", "faint", "This waits for the head judge's leave."),
      ];
    };
    const due = () => dueFor(briefing(), mine() ?? { player, infraction: "" });
    return h(
      "fieldset",
      "player stack",
      h("legend", "", player),
      live(
        () => [earlier(), isChecked(), rosterOf(briefing().dispute.details.tournament).players.length],
        history,
      ),
      live(() => [mine(), due(), briefing().policy], controls),
    );
  };
  const fields = live(everyone, () =>
    everyone().length
      ? everyone().map(fieldset)
      : h("p", "faint", "To give a penalty, first name the players under “Table and players”."),
  );
  const request = () => {
    const unsettled = chosen().find(changed);
    if (unsettled)
      throw new Failure({
        kind: "STALE",
        message: `the policy now calls for another penalty for ${unsettled.player}; choose above`,
      });
    const sanctions = chosen().map(({ player, infraction, penalty }) => ({ player, infraction, penalty }));
    const due = chosen().flatMap((one) => {
      const penalty = dueFor(briefing(), one) ?? one.due;
      return penalty ? { player: one.player, infraction: one.infraction, penalty } : [];
    });
    return { sanctions, due };
  };
  return { fields, request };
}
