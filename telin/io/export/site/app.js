"use strict";
// The list of boards, and one board. The address names the board and the entry: #board/3.

const FIRST_BOARDS = 200;
const boardOrder = { column: 3, direction: -1 };
const entryOrder = { column: 0, direction: 1 };

const metricLabel = (board) => `${board.metric} ${board.higherIsBetter ? "↑" : "↓"}`;
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\s]/gu, "");
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;
const ocrMark = (entry) => entry.ocr && html("abbr", { class: "tag warning", title: "Read by OCR" }, "OCR");
const convertedMark = (entry) =>
  entry.conversion &&
  html("abbr", { class: "tag warning", title: entry.conversion }, `converted from ${entry.printed}`);
const entryLabel = (entry) => [entry.model, entry.setting].filter(Boolean).join(", ");
const scoreLabel = (entry) => (entry.conversion ? `${entry.score}, ${entry.conversion}` : entry.score);
const boardLink = (board, text) => html("a", { href: `#${encodeURIComponent(board.id)}` }, text);

for (const board of DATA.boards) {
  const tables = [...new Set(board.entries.map((entry) => DATA.tables[entry.table]))];
  const papers = new Map(tables.map((table) => [table.paper, table.title]));
  board.papers = papers.size;
  board.names = folded([board.task, board.dataset, board.metric].join(" "));
  board.contents = folded([...board.entries.map(entryLabel), ...[...papers].flat()].join(" "));
}
DATA.boards.sort((one, other) => other.entries.length - one.entries.length);

// Boards that are named so; or else those with such a model, setting or paper.
function searched(query) {
  const terms = folded(query).split(/\s+/);
  const holding = (text) => DATA.boards.filter((board) => terms.every((term) => text(board).includes(term)));
  const named = holding((board) => board.names);
  return named.length ? named : holding((board) => `${board.names} ${board.contents}`);
}

function drawIndex(most = FIRST_BOARDS) {
  const boards = searched(byId("search").value);
  const settingOf = (board) => board.entries[0].setting;
  const columns = [
    { head: "Task", key: (board) => board.task },
    { head: "Dataset", key: (board) => board.dataset },
    { head: "Metric", key: (board) => board.metric },
    { head: "Papers", key: (board) => board.papers, class: "number", first: -1 },
    { head: "Entries", key: (board) => board.entries.length, class: "number", first: -1 },
    { head: "Best", key: (board) => Number(board.entries[0].score), class: "number", first: -1 },
    { head: "Model", key: (board) => board.entries[0].model },
    { head: "Setting", key: settingOf, hidden: !boards.some(settingOf) },
  ];
  const drawRow = (board) => {
    const [leader] = board.entries;
    const cells = [[board.task], [boardLink(board, board.dataset)], [metricLabel(board)], [board.papers]];
    cells.push([board.entries.length], [leader.score, ocrMark(leader), convertedMark(leader)]);
    cells.push([leader.model], [leader.setting]);
    return html("tr", {}, ...drawCells(columns, cells));
  };
  drawSortable(byId("boards"), columns, boards, boardOrder, drawRow, most);
  const all = counted(DATA.boards.length, "board");
  const papers = counted(new Set(DATA.tables.map((table) => table.paper)).size, "paper");
  byId("count").textContent =
    boards.length < DATA.boards.length ? `${boards.length} of ${all}` : `${all} from ${papers}`;
  byId("more").hidden = boards.length <= most;
  document.title = "Leaderboards";
}

function drawBoard(board, chosen) {
  const entries = board.entries.filter((entry) => entry.own || !byId("own").checked);
  const tableOf = (entry) => DATA.tables[entry.table];
  const dateOf = (entry) => (entry.own ? tableOf(entry).date : "");
  const rows = new Map();
  const choose = (entry) => {
    rows.get(chosen)?.removeAttribute("aria-current");
    rows.get((chosen = entry))?.setAttribute("aria-current", "true");
    history.replaceState(null, "", `#${encodeURIComponent(board.id)}/${board.entries.indexOf(entry) + 1}`);
    drawProof(byId("proof"), entry);
  };
  const columns = [
    { head: "Rank", key: (entry) => entry.rank, class: "number" },
    { head: "Model", key: (entry) => entry.model },
    { head: "Setting", key: (entry) => entry.setting, hidden: !board.entries.some((entry) => entry.setting) },
    { head: metricLabel(board), key: (entry) => Number(entry.score), class: "number", first: -1 },
    { head: "Paper", key: (entry) => tableOf(entry).label },
    { head: "Date", key: dateOf, class: "date" },
    { head: "Confidence", key: (entry) => entry.confidence, class: "number", first: -1 },
  ];
  const drawRow = (entry) => {
    const score = html(
      "button",
      { class: "score", title: "Show its table" },
      entry.score,
      entry.spread && ` ± ${entry.spread}`,
    );
    const paper = html("span", { title: tableOf(entry).title }, !entry.own && "quoted in ", tableOf(entry).label);
    const cells = [
      [entry.rank],
      [entry.model],
      [entry.setting],
      [score, ocrMark(entry), convertedMark(entry)],
      [paper],
      [dateOf(entry)],
      [entry.confidence.toFixed(2)],
    ];
    const row = html("tr", { class: entry.own ? "own" : "quoted", click: () => choose(entry) });
    row.append(...drawCells(columns, cells));
    if (entry === chosen) row.setAttribute("aria-current", "true");
    rows.set(entry, row);
    return row;
  };
  const siblings = DATA.boards.filter((other) => other.task === board.task && other.dataset === board.dataset);
  byId("metrics").replaceChildren(
    ...siblings.map((other) =>
      other === board ? html("b", {}, metricLabel(other)) : boardLink(other, metricLabel(other)),
    ),
    html("span", {}, `${board.higherIsBetter ? "Higher" : "Lower"} is better`),
  );
  byId("task").textContent = board.task;
  document.querySelector("h1").textContent = board.dataset;
  document.title = `${board.dataset}: ${board.metric}`;
  drawSortable(byId("entries"), columns, entries, entryOrder, drawRow);
  drawPlot(byId("plot"), board, entries, choose);
  drawProof(byId("proof"), chosen);
}

function route() {
  const [id, entry] = location.hash.slice(1).split("/");
  const board = DATA.boards.find((one) => encodeURIComponent(one.id) === id);
  byId("index").hidden = Boolean(board);
  byId("board").hidden = !board;
  if (board) drawBoard(board, board.entries[entry - 1] ?? board.entries[0]);
  else drawIndex();
}

addEventListener("hashchange", () => {
  route();
  scrollTo(0, 0);
});
byId("search").addEventListener("input", () => (location.hash ? (location.hash = "") : drawIndex()));
byId("own").addEventListener("change", route);
byId("more").addEventListener("click", () => drawIndex(Infinity));
route();
