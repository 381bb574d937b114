// Calls gavel's RPCs through the JSON gateway.

import { kept } from "./kept.js";

/** How long a call that has one reply may take, in milliseconds. */
const PATIENCE = 20_000;

export const token = kept("token", { secret: "" });

/** Tells of `online`, `offline` and `signed-out`. */
export const network = new EventTarget();
export let online = true;

export class Failure extends Error {
  /** @param {{kind: string, message: string, hint?: string, excerpt?: string}} error */
  constructor({ kind, message, hint = "", excerpt = "" }) {
    super(message);
    this.kind = kind;
    this.hint = hint;
    this.excerpt = excerpt;
  }
}

/**
 * Whether the same call may well work later.
 * @param {unknown} error
 */
export const isPassing = (error) =>
  error instanceof Failure && ["OFFLINE", "UNAVAILABLE", "EXHAUSTED"].includes(error.kind);

/** @param {boolean} now */
function setOnline(now) {
  if (online === now) return;
  online = now;
  network.dispatchEvent(new Event(now ? "online" : "offline"));
}

/** @param {Response} response */
async function* lines(response) {
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (let chunk; (chunk = await reader?.read()) && !chunk.done;) {
    const parts = (rest + chunk.value).split("\n");
    rest = parts.pop() ?? "";
    for (const part of parts) yield JSON.parse(part);
  }
}

/**
 * The replies of a call, as they come. Once `signal` is aborted there are no more.
 * @template {keyof Api.Rpcs} M
 * @param {M} method
 * @param {Api.Rpcs[M]["request"]} request
 * @param {AbortSignal} signal
 * @returns {AsyncGenerator<Api.Rpcs[M]["reply"]>}
 */
export async function* stream(method, request, signal) {
  const headers = new Headers({ "content-type": "application/json" });
  if (token.value.secret) headers.set("authorization", `Bearer ${token.value.secret}`);
  let last;
  try {
    const body = JSON.stringify(request, (_, value) =>
      typeof value === "string" ? value.replace(/\p{Surrogate}/gu, "\ufffd") : value,
    );
    const response = await fetch(`api/gavel.v1.${method}`, { method: "POST", headers, body, signal });
    for await (last of lines(response)) {
      setOnline(true);
      if (last.reply) yield last.reply;
    }
  } catch {
    // Whatever went wrong, the answer lacks its last line.
  }
  if (last?.done || signal.reason?.name === "AbortError") return;
  // A bad sign-in link says nothing of the token in hand.
  if (last?.error?.kind === "UNAUTHENTICATED" && method !== "Access/SignIn")
    network.dispatchEvent(new Event("signed-out"));
  if (last?.error) throw new Failure(last.error);
  setOnline(false);
  throw new Failure({ kind: "OFFLINE", message: "the server cannot be reached" });
}

/**
 * @template {keyof Api.Rpcs} M
 * @param {M} method
 * @param {Api.Rpcs[M]["request"]} request
 * @returns {Promise<Api.Rpcs[M]["reply"]>}
 */
export async function call(method, request) {
  let only;
  for await (const reply of stream(method, request, AbortSignal.timeout(PATIENCE))) only = reply;
  if (!only) throw new Failure({ kind: "INTERNAL", message: "the server gave no answer" });
  return only;
}

/**
 * Every page of a list.
 * @template {{[M in keyof Api.Rpcs]: Api.Rpcs[M]["reply"] extends {nextPageToken: string} ? M : never}[keyof Api.Rpcs]} M
 * @param {M} method
 * @param {Api.Rpcs[M]["request"]} request
 */
export async function pages(method, request) {
  /** @type {Api.Rpcs[M]["reply"][]} */
  const all = [];
  do
    all.push(
      await call(method, {
        pageSize: 1000,
        ...request,
        ...(all.length ? { pageToken: all.at(-1)?.nextPageToken } : {}),
      }),
    );
  while (all.at(-1)?.nextPageToken);
  return all;
}
