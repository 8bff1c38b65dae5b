"use strict";
// Text from papers only ever becomes text nodes and attribute values.

const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else element.setAttribute(name, value);
  }
  element.append(...children.filter((child) => child !== false && child !== ""));
  return element;
}

const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);
const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

const collator = new Intl.Collator(undefined, { numeric: true });

const drawCells = (columns, cells) =>
  columns.flatMap((column, index) => (column.hidden ? [] : html("td", { class: column.class ?? "" }, ...cells[index])));

// A column has a head and a key to sort by, and may be hidden.
// `order` holds the sorted column's index and its direction, 1 or -1.
function drawSortable(table, columns, items, order, drawRow, most = Infinity) {
  const { key } = columns[order.column];
  const shown = columns.filter((column) => !column.hidden);
  const compare = (one, other) => (typeof one === "string" ? collator.compare(one, other) : one - other);
  const sorted = [...items].sort((one, other) => order.direction * compare(key(one), key(other)));
  const heads = shown.map((column, place) => {
    const index = columns.indexOf(column);
    const click = () => {
      order.direction = order.column === index ? -order.direction : (column.first ?? 1);
      order.column = index;
      drawSortable(table, columns, items, order, drawRow, most);
      table.querySelectorAll("th button")[place].focus();
    };
    const sort = order.column === index ? (order.direction > 0 ? "ascending" : "descending") : "none";
    return html("th", { class: column.class ?? "", "aria-sort": sort }, html("button", { click }, column.head));
  });
  const body = html("tbody");
  for (const item of sorted.slice(0, most)) body.append(drawRow(item));
  table.replaceChildren(html("thead", {}, html("tr", {}, ...heads)), body);
}
