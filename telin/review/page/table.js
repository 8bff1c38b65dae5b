// The page of one table: its print beside what telin read.
import { setOption } from "./address.js";
import { showChosen } from "./chosen.js";
import { byId, html, refill } from "./dom.js";
import { editing } from "./editor.js";
import { gridTable, markGrid, revealInGrid } from "./grid.js";
import { keysDialog, turnTo } from "./keys.js";
import { tableChips } from "./papers.js";
import { markPrint, printPane, revealInPrint, zoomPrint } from "./print.js";
import { question } from "./question.js";
import { rolesDialog } from "./roles.js";
import { request } from "./server.js";
import { choose, isResult, shown } from "./shown.js";

const PAUSE_MS = 150;
const [FLAT, LEAST_ROWS_PX] = [2, 110];

let printed = { key: "", view: null };
let noting = null;

function readingPane() {
  const sample = (kind, text) => html("span", { class: kind }, text);
  const legend = html(
    "span",
    { id: "legend" },
    sample("own", "own"),
    sample("own best", "paper's best"),
    sample("unranked", "not ranked"),
    sample("rejected", "no result"),
  );
  const tools = html(
    "span",
    { class: "tools" },
    html("button", { class: "link", click: rolesDialog }, "Read the wrong way round?"),
    html("button", { class: "link", click: keysDialog }, "Keys"),
  );
  const grid = shown.table.numbers.length
    ? gridTable()
    : html("p", { class: "notice" }, "No cell of this table holds a number.");
  return html(
    "section",
    { id: "read-side" },
    html("div", { class: "bar" }, html("h2", {}, "telin read"), legend, tools),
    html("div", { class: "frame" }, grid),
  );
}

function heading() {
  const { of: paper, number } = shown.table;
  const turn = (offset, sign, label) =>
    html(
      "button",
      { "aria-label": label, title: label, disabled: !paper.tables[number - 1 + offset], click: () => turnTo(offset) },
      sign,
    );
  return html(
    "div",
    { id: "heading" },
    html(
      "h1",
      { title: `${paper.title}\n${paper.name}` },
      `${paper.tables[number - 1].label} `,
      html("span", {}, paper.title),
    ),
    html(
      "div",
      { class: "tools" },
      turn(-1, "‹", "Previous table"),
      tableChips(paper, number),
      turn(1, "›", "Next table"),
    ),
  );
}

// A flat print lies above a grid that would not fit beside it, if that leaves room for some rows.
function arrange(sides, { size }) {
  const grid = byId("grid");
  const isCramped = grid?.offsetWidth > byId("read-side").offsetWidth;
  sides.classList.toggle("stacked", isCramped && size?.[0] > FLAT * size?.[1]);
  zoomPrint();
  if (grid?.parentElement.clientHeight < grid?.tHead.offsetHeight + LEAST_ROWS_PX) sides.classList.remove("stacked");
  zoomPrint();
}

function reveal() {
  revealInGrid();
  revealInPrint();
}

// A browser limits how often the address may be written, and a held key is faster.
function noteCursor() {
  const [address, at] = [location.hash, shown.cursor.place.join()];
  clearTimeout(noting);
  if (noting === null) setOption("at", at);
  noting = setTimeout(() => {
    noting = null;
    if (location.hash === address) setOption("at", at);
  }, PAUSE_MS);
}

// The print is asked for once, however many answers the table gets.
async function printOf(query) {
  const key = JSON.stringify(query);
  if (printed.key !== key)
    printed = { key, view: request("print", query).catch((error) => ({ failure: error.message })) };
  return printed.view;
}

export async function tablePage(options) {
  const query = { paper: options.get("paper"), number: options.get("number") };
  const [table, print] = await Promise.all([request("table", query), printOf(query)]);
  return () => {
    const isSame = Boolean(byId("grid")) && table.paper === shown.table.paper && table.number === shown.table.number;
    const find = (place) => table.numbers.find((one) => one.place.join() === String(place));
    const cursor =
      find(isSame ? shown.cursor.place : options.get("at")) ??
      table.numbers.find((one) => Object.keys(one.doubts).length) ??
      table.numbers.find(isResult) ??
      table.numbers[0];
    const chosen = isSame ? shown.chosen.map((one) => find(one.place)).filter(Boolean) : [];
    Object.assign(shown, { table, listeners: cursor ? [markGrid, markPrint, showChosen] : [] });
    editing.cancel = null;
    const sides = html("div", { id: "compared" }, printPane(print), readingPane());
    refill(
      byId("page"),
      html("div", { id: "table" }, heading(), question(), sides, cursor && html("section", { id: "chosen" })),
    );
    byId("heading").querySelector("[aria-current]").scrollIntoView({ block: "nearest", inline: "center" });
    arrange(sides, print);
    if (!cursor) return choose([], null);
    choose(chosen.length ? chosen : [cursor], cursor);
    shown.listeners.push(() => editing.cancel || reveal(), noteCursor);
    return reveal;
  };
}

addEventListener("resize", () => zoomPrint());
