// Writes. Each is kept with its idempotency key until the server has stored it, and is sent again for
// as long as the network fails, across reloads too. So it happens exactly once. One that is refused
// is kept until somebody deals with it.

import { call, Failure, isPassing, network } from "./api.js";
import { forget, kept } from "./kept.js";
import { pause } from "./pace.js";
import { loadTournaments, session, tournament } from "./session.js";

/**
 * @typedef {object} Entry
 * @property {keyof Api.Rpcs} method
 * @property {any} request
 * @property {string} key
 * @property {string} [by] Who made it. It is sent under no other name.
 * @property {number} at When it was made, by this device's clock.
 * @property {boolean} [tried] Whether the server may have it already.
 * @property {{key: string, value: object}} [typed] The draft that it was made from.
 * @property {{kind: string, message: string, hint: string, excerpt: string}} [refusal]
 */

/** The writes that start or stop a call's timer, and so say how long they have waited. */
const TIMED = ["Open", "RuleOn", "Appeal", "Close"]
  .map((verb) => `Disputes/${verb}Dispute`)
  .concat("Disputes/DecideAppeal");
/** The writes that a call's later ones rest on. */
const FOUNDING = ["Disputes/OpenDispute", "Disputes/DescribeDispute"];

const box = kept("outbox", { letters: /** @type {Entry[]} */ ([]) });

/** Those who await an entry's answer, and the page that they are on. @type {Map<string, {resolve: Function, reject: Function, page: string}>} */
const waiting = new Map();
let sending = false;

/** Tells of each `change` in its entries and, before that, of the reply to one that is `stored`. */
export const outbox = new EventTarget();

export const entries = () => box.value.letters;

/** @param {Entry} entry */
export const isOwn = ({ by }) => !by || by === session.me?.name;

/** This user's entries that have yet to be answered. */
export const unsent = () => entries().filter((entry) => isOwn(entry) && !entry.refusal);

/** Whether an entry waits for an earlier one of its call, which was refused, to be dealt with. @param {Entry} entry */
export const isHeld = ({ request, at }) =>
  entries().some(
    (own) =>
      own.refusal && own.at <= at && FOUNDING.includes(own.method) && own.request.dispute === request.dispute,
  );

const DIGITS = "0123456789abcdefghjkmnpqrstvwxyz";

export const freshKey = (length = 26) =>
  [...crypto.getRandomValues(new Uint8Array(length))].map((byte) => DIGITS[byte % DIGITS.length]).join("");

const currentPage = () => location.hash.split("?")[0] ?? "";

/** @param {Entry[]} letters */
function store(letters) {
  box.set({ letters });
  outbox.dispatchEvent(new Event("change"));
}

/** @type {(entry: Entry, change: Partial<Entry>) => void} */
const amend = ({ key }, change) =>
  store(entries().map((own) => (own.key === key ? { ...own, ...change } : own)));

/** @param {Entry} entry */
export function discard({ key }) {
  store(entries().filter((own) => own.key !== key));
  void flush();
}

/** @param {Entry} entry */
export function sendAgain(entry) {
  amend(entry, { refusal: undefined });
  void flush();
}

/**
 * A call that was opened before this device had heard of any tournament joins the one that there is.
 * @param {Entry} entry
 */
async function completed({ method, request, tried }) {
  const { details } = request;
  if (tried || method !== "Disputes/OpenDispute" || details.game || details.tournament !== undefined)
    return request;
  await loadTournaments();
  return { ...request, details: { ...details, tournament: tournament()?.name } };
}

/** @param {Entry} entry */
async function send(entry) {
  const awaited = () => {
    const own = waiting.get(entry.key);
    waiting.delete(entry.key);
    return own;
  };
  try {
    const request = await completed(entry);
    amend(entry, { request, tried: true });
    const waited = Math.max(Math.floor((Date.now() - entry.at) / 1000), 0) || 0;
    const delay = TIMED.includes(entry.method) ? { delaySeconds: waited } : {};
    const reply = await call(entry.method, { ...request, ...delay });
    outbox.dispatchEvent(new CustomEvent("stored", { detail: reply }));
    discard(entry);
    awaited()?.resolve(reply);
  } catch (error) {
    if (!(error instanceof Failure) || isPassing(error) || error.kind === "UNAUTHENTICATED") throw error;
    const [asker, { kind, message, hint, excerpt }] = [awaited(), error];
    if (asker?.page !== currentPage()) return amend(entry, { refusal: { kind, message, hint, excerpt } });
    discard(entry);
    asker.reject(error);
  }
}

export async function flush() {
  if (sending) return;
  sending = true;
  for (let entry; session.me && (entry = unsent().find((own) => !isHeld(own)));) {
    await send(entry).catch(() =>
      Promise.race([
        pause(2000),
        new Promise((back) => network.addEventListener("online", back, { once: true })),
      ]),
    );
  }
  sending = false;
}

/**
 * Enters a write, and does not wait for it. Its draft goes with it, which leaves the form empty.
 * @template {keyof Api.Rpcs} M
 * @param {M} method
 * @param {Api.Rpcs[M]["request"]} request
 * @param {{key: string, changes: object}} [draft]
 * @returns {string} Its idempotency key.
 */
export function post(method, request, draft) {
  const key = freshKey();
  const keyed =
    "guard" in request
      ? { ...request, guard: { ...request.guard, idempotencyKey: key } }
      : { ...request, idempotencyKey: key };
  const typed = draft && { key: draft.key, value: draft.changes };
  box.set({
    letters: [...entries(), { method, request: keyed, key, by: session.me?.name, at: Date.now(), typed }],
  });
  if (draft) forget(draft.key);
  outbox.dispatchEvent(new Event("change"));
  void flush();
  return key;
}

/**
 * Sends a write whose answer is needed. Asked for again while it is unsent, it is still sent once.
 * @template {keyof Api.Rpcs} M
 * @param {M} method
 * @param {Api.Rpcs[M]["request"]} request
 * @returns {Promise<Api.Rpcs[M]["reply"]>}
 */
export function write(method, request) {
  const spelt = (/** @type {object} */ own) =>
    JSON.stringify(own, (name, value) => (name === "idempotencyKey" ? undefined : value));
  const twin = unsent().find((own) => own.method === method && spelt(own.request) === spelt(request));
  const key = twin?.key ?? post(method, request);
  return new Promise((resolve, reject) => waiting.set(key, { resolve, reject, page: currentPage() }));
}

// Another tab has entered or sent something.
addEventListener("storage", ({ key }) => {
  if (!key?.endsWith(box.key)) return;
  outbox.dispatchEvent(new Event("change"));
  void flush();
});
