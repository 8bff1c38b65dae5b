// The keys on a table's page.
import { tableAddress } from "./address.js";
import { rejectOrRestore } from "./chosen.js";
import { byId, dialog, html } from "./dom.js";
import { editing } from "./editor.js";
import { fieldAtCursor, step } from "./grid.js";
import { zoomPrint } from "./print.js";
import { endings } from "./question.js";
import { shown } from "./shown.js";
import { attempt, pages } from "./steps.js";

const KEYS = [
  ["← ↑ → ↓", "Move. With Shift, or by dragging, choose several numbers; Ctrl-click adds one"],
  ["b m g o", "Change the benchmark, metric, setting or model of the cursor's column or row"],
  ["e t", "Change the chosen number's score, or the task"],
  ["w r", "The paper's own, or quoted; no result, or restore"],
  ["y s n", "Yes; skip; the table holds no results"],
  ["[ ]", "The paper's table before, and after"],
  ["+ −", "Zoom the print"],
  ["u /", "Undo; search"],
];

export function keysDialog() {
  const row = ([keys, text]) =>
    html(
      "tr",
      {},
      html(
        "td",
        {},
        keys.split(" ").map((key) => html("kbd", {}, key)),
      ),
      html("td", {}, text),
    );
  dialog("Keys", html("table", { class: "list" }, KEYS.map(row)));
}

export function turnTo(offset) {
  const other = shown.table.of.tables[shown.table.number - 1 + offset];
  if (other) attempt(() => pages.show(tableAddress(shown.table.paper, other.number)));
}

export function tableKey({ key, shiftKey }) {
  const click = (element) => () => element()?.click();
  const ofChosen = (selector) => click(() => byId("chosen").querySelector(selector));
  const ofLane = (field) =>
    shown.chosen.length > 1 ? ofChosen(`[data-field="${field}"]`) : click(() => fieldAtCursor(field));
  const onNumbers = {
    ArrowUp: () => step(-1, 0, shiftKey),
    ArrowDown: () => step(1, 0, shiftKey),
    ArrowLeft: () => step(0, -1, shiftKey),
    ArrowRight: () => step(0, 1, shiftKey),
    b: ofLane("dataset"),
    m: ofLane("metric"),
    g: ofLane("setting"),
    o: ofLane("model"),
    e: ofChosen('[data-field="score"]'),
    t: ofChosen('[data-field="task"]'),
    w: ofChosen(".own-box input"),
    r: rejectOrRestore,
  };
  const keys = {
    ...(shown.cursor && onNumbers),
    n: click(() => endings()[0]),
    s: click(() => endings()[1]),
    y: click(() => endings()[2]),
    "[": () => turnTo(-1),
    "]": () => turnTo(1),
    "+": () => zoomPrint(1),
    "-": () => zoomPrint(-1),
    "?": keysDialog,
  };
  return editing.cancel ? key === "Escape" && editing.cancel : keys[key];
}
