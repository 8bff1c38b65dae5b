// Text from papers only ever becomes text nodes and attribute values.

const NARROW = matchMedia("(max-width: 900px)");

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat().filter((child) => child || child === 0);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value !== false && value !== undefined) element.setAttribute(name, value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const refill = (element, ...children) => element.replaceChildren(...present(children));
const joined = (parts, between) => present(parts).flatMap((part, index) => (index ? [between, part] : [part]));
const notice = (...text) => html("p", { class: "notice", role: "status" }, ...text);

// `choices` are pairs of a value and its text.
function selector(label, choices, chosen, onChange) {
  const options = choices.map(([value, text]) => html("option", { value, selected: value === chosen }, text));
  return html("label", {}, `${label} `, html("select", { change: (event) => onChange(event.target.value) }, options));
}

function checkbox(label, checked, onChange) {
  const box = html("input", { type: "checkbox", checked, change: () => onChange(box.checked) });
  return html("label", {}, box, ` ${label}`);
}
