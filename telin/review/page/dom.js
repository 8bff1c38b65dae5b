// Text from a paper or a reviewer only ever becomes text nodes and attribute values.

export const byId = (id) => document.getElementById(id);
export const present = (children) => children.flat(2).filter((child) => child || child === 0);
export const classes = (...names) => present(names).join(" ");
export const distinct = (values) => [...new Set(values)];
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const refill = (element, ...children) => element.replaceChildren(...present(children));

export function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  element.append(...present(children));
  return element;
}

export function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) groups.get(keyOf(item))?.push(item) ?? groups.set(keyOf(item), [item]);
  return groups;
}

// The style sheet places the element by these numbers.
export function placed(element, numbers) {
  for (const [name, number] of Object.entries(numbers)) element.style.setProperty(`--${name}`, number);
  return element;
}

export const options = (texts) => distinct(present(texts)).map((value) => html("option", { value }));

export function listTable(heads, rows) {
  const head = ([text, kind]) => html("th", { class: kind }, text);
  return html("table", { class: "list" }, html("thead", {}, html("tr", {}, heads.map(head))), html("tbody", {}, rows));
}

export const article = (title, about, ...children) =>
  html("article", {}, html("hgroup", {}, html("h1", {}, title), html("p", {}, about)), ...children);

export function dialog(title, ...children) {
  const close = html(
    "button",
    { type: "button", class: "close", "aria-label": "Close", click: () => box.close() },
    "×",
  );
  const box = html("dialog", { close: () => box.remove() }, close, html("h2", {}, title), children);
  document.body.appendChild(box).showModal();
  return box;
}
