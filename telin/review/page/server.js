// Requests, and the count of those under way.
import { byId } from "./dom.js";

export const workspace = { name: "" };
let running = 0;

export const isBusy = () => running > 0;

export async function busy(job) {
  document.body.setAttribute("aria-busy", String(++running > 0));
  try {
    return await job();
  } finally {
    document.body.setAttribute("aria-busy", String(--running > 0));
  }
}

export async function request(path, query = {}, body = null) {
  let response;
  try {
    const sent = body ? { method: "POST", body: JSON.stringify(body) } : {};
    response = await fetch(`api/${path}?${new URLSearchParams(query)}`, sent);
  } catch {
    throw new Error("The server does not answer. Start `telin review` again: the answers so far are stored.");
  }
  const { view, progress, error } = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(error ?? `The server could not do this (status ${response.status}).`);
  if (progress) {
    workspace.name = progress.workspace;
    byId("progress").textContent = `${progress.done} of ${progress.done + progress.waiting} tables checked`;
  }
  return view;
}
