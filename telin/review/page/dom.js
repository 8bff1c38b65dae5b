// All that comes from a paper or a reviewer enters the page through textContent, so it stays text.

export const byId = (id) => document.getElementById(id);

export function element(tag, text = "", className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

export function say(text, isError = false) {
  Object.assign(byId("message"), { textContent: text, className: isError ? "error" : "" });
}

export function offer(listId, texts) {
  const options = [...new Set(texts)].filter(Boolean).map((text) => Object.assign(element("option"), { value: text }));
  byId(listId).replaceChildren(...options);
}

// Resolves to the form's fields, or to null if it is cancelled.
export function ask(dialogId, values) {
  const dialog = byId(dialogId);
  const form = dialog.querySelector("form");
  form.reset();
  for (const [name, value] of Object.entries(values)) form.elements[name].value = value;
  dialog.returnValue = "";
  dialog.showModal();
  form.querySelector("input").select();
  return new Promise((resolve) => {
    dialog.onclose = () => resolve(dialog.returnValue ? Object.fromEntries(new FormData(form)) : null);
  });
}

export async function request(path, query = {}, body = null) {
  let response;
  try {
    const options = body ? { method: "POST", body: JSON.stringify(body) } : {};
    response = await fetch(`api/${path}?${new URLSearchParams(query)}`, options);
  } catch {
    throw new Error("The server does not answer. Start `telin review` again: the answers so far are stored.");
  }
  if (!response.ok) {
    const refusal = await response.json().catch(() => ({}));
    throw new Error(refusal.error ?? `The server failed (${response.status}).`);
  }
  return response;
}
