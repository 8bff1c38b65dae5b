// The table as it is printed, with the chosen numbers marked. It zooms, and their heads stay in view as it scrolls.
import { readAddress, setOption } from "./address.js";
import { byId, classes, grouped, html, placed, refill } from "./dom.js";
import { choose, shown } from "./shown.js";

// In pixels a point. A table that would fit its frame only below `legible` starts there, and scrolls.
const ZOOM = { legible: 1, stacked: 1.4, usual: 2, least: 0.5, most: 5, step: 1.3 };

let print = null;
let marks = [];

const cellKey = (number) => number.place.slice(0, 2).join();

function showHeads() {
  const { heads, labels } = print.cells?.[shown.cursor && cellKey(shown.cursor)] ?? {};
  const strip = (kind, [top, bottom], [left, right]) => {
    const element = html("div", { class: `strip ${kind}` }, html("img", { src: print.picture, alt: "" }));
    return placed(element, { left, top, width: right - left, height: bottom - top });
  };
  const key = JSON.stringify([heads, labels]);
  if (!byId("strips") || byId("strips").dataset.key === key) return;
  byId("strips").dataset.key = key;
  refill(
    byId("strips"),
    labels && strip("labels", print.body, labels),
    heads && strip("heads", heads, [0, 1]),
    heads && labels && strip("heads labels", heads, labels),
  );
}

export function markPrint() {
  const chosen = new Set(shown.chosen);
  for (const [mark, numbers] of marks) {
    mark.classList.toggle(
      "chosen",
      numbers.some((number) => chosen.has(number)),
    );
    mark.classList.toggle("cursor", numbers.includes(shown.cursor));
  }
  showHeads();
}

export function revealInPrint() {
  const frame = byId("printed");
  frame.style.scrollPaddingTop = `${(frame.querySelector(".heads")?.offsetHeight ?? 0) + 12}px`;
  frame.style.scrollPaddingLeft = `${(frame.querySelector(".labels")?.offsetWidth ?? 0) + 12}px`;
  frame.querySelector(".cursor")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

function marked(element, numbers) {
  element.addEventListener("click", () => choose(numbers.slice(0, 1)));
  marks.push([element, numbers]);
  return element;
}

function pictured(numbersAt) {
  const boxes = [...numbersAt].map(([key, numbers]) => {
    const [left, top, width, height] = print.cells[key].mark ?? [];
    return width && marked(placed(html("div", { class: "mark" }), { left, top, width, height }), numbers);
  });
  const picture = html("img", { src: print.picture, alt: shown.table.caption || "The table" });
  const whole = html("div", { id: "print" }, picture, boxes.filter(Boolean), html("span", { id: "strips" }));
  return placed(whole, { across: print.size[0], down: print.size[1] });
}

function typeset(numbersAt) {
  const cells = shown.table.cells.map(([row, col, rows, cols, text]) => {
    const numbers = numbersAt.get(`${row},${col}`);
    const cell = html("span", { class: classes(numbers && "mark", !row && "heads", !col && "labels") }, text);
    cell.style.gridArea = `${row + 1} / ${col + 1} / span ${rows} / span ${cols}`;
    return numbers ? marked(cell, numbers) : cell;
  });
  return [
    html("p", { class: "notice" }, print.failure),
    html("p", {}, shown.table.caption),
    html("div", { id: "typeset" }, cells),
  ];
}

// `steps` are counted from the present zoom; with none it is the address's, or the one to start with.
export function zoomPrint(steps = 0) {
  if (!byId("print")) return;
  const usual = byId("compared").matches(".stacked") ? ZOOM.stacked : ZOOM.usual;
  const fit = Math.max(Math.min((byId("printed").clientWidth - 2) / print.size[0], usual), ZOOM.legible);
  const now = Number(readAddress().options.get("zoom")) || fit;
  const zoom = Math.min(Math.max(now * ZOOM.step ** steps, ZOOM.least), ZOOM.most);
  placed(byId("print"), { zoom });
  if (!steps) return;
  setOption("zoom", zoom.toFixed(2));
  revealInPrint();
}

// `view` is the picture with the places of its cells, or why there is none.
export function printPane(view) {
  [print, marks] = [view, []];
  const zoom = (label, sign, steps) =>
    html("button", { "aria-label": label, title: `${label} (${sign})`, click: () => zoomPrint(steps) }, sign);
  const tools = print.picture && html("span", { class: "tools" }, zoom("Zoom out", "−", -1), zoom("Zoom in", "+", 1));
  const table = (print.picture ? pictured : typeset)(grouped(shown.table.numbers, cellKey));
  return html(
    "section",
    { id: "paper-side" },
    html("div", { class: "bar" }, html("h2", {}, `The paper prints, on page ${shown.table.page}`), tools),
    html("div", { id: "printed", class: "frame" }, table),
  );
}
