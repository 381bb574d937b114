// A tournament's players and pairings, read as the server reads them.

import { session } from "./session.js";

/** @param {string} name */
const key = (name) => name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().trim().replace(/\s+/g, " ");

/** Whether two names, rounds or tables are one. @type {(a: string, b: string) => boolean} */
export const same = (a, b) => key(a).replace(/^0+(?=\d+$)/, "") === key(b).replace(/^0+(?=\d+$)/, "");

/**
 * @param {string | undefined} tournament
 * @returns {Api.Roster}
 */
export const rosterOf = (tournament) =>
  session.tournaments.find(({ name }) => name === tournament)?.roster ?? {
    players: [],
    pairings: [],
    round: "",
  };

/** @type {WeakMap<Api.Roster, Map<string, Api.Player>>} */
const indexes = new WeakMap();

/**
 * The player who has, or has had, this name.
 * @param {Api.Roster} roster
 * @param {string} name
 */
export function playerNamed(roster, name) {
  const names = (/** @type {Api.Player} */ own) =>
    [own.name, ...own.otherNames].map((one) => /** @type {const} */ ([key(one), own]));
  if (!indexes.has(roster)) indexes.set(roster, new Map(roster.players.flatMap(names)));
  return indexes.get(roster)?.get(key(name));
}

/**
 * @param {Api.Roster} roster
 * @param {{round?: string, table?: string}} place
 */
export const seatedAt = (roster, { round = "", table = "" }) =>
  (table && roster.pairings.find((own) => own.round === round && same(own.table, table))?.players) || [];
