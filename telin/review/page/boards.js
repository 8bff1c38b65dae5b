// The boards: their list, from which some are picked to be joined, and one board's entries.
import { addressOf, boardAddress, readAddress, setOption, tableAddress } from "./address.js";
import { article, byId, counted, html, listTable, refill } from "./dom.js";
import { joinPanel, modelNamesDialog } from "./join.js";
import { request } from "./server.js";
import { pages } from "./steps.js";

const BOARDS_AT_ONCE = 100;

const arrow = (board) => (board.higher ? " ↑" : " ↓");
const picked = () => readAddress().options.getAll("pick");

function entryRow(entry) {
  const [paper, table, ...cell] = entry.place;
  const score = html(
    "a",
    { href: tableAddress(paper, table, cell.join()), title: entry.conversion || false },
    entry.score,
  );
  return html(
    "tr",
    { class: entry.own && "own" },
    html("td", { class: "number" }, entry.rank),
    html("td", {}, entry.model, entry.setting && html("small", {}, entry.setting)),
    html("td", { class: "number" }, score, entry.conversion && " ‡"),
    html("td", { class: "title", title: entry.title }, entry.title || paper),
  );
}

export const entryTable = (board) =>
  listTable(
    [["Rank", "number"], ["Model"], [board.names[2] + arrow(board), "number"], ["Paper"]],
    board.entries.map(entryRow),
  );

export async function boardPage(options) {
  const board = await request("board", options);
  const [task, dataset, metric] = board.names;
  const join = html(
    "a",
    { href: addressOf("boards", { q: dataset.split(" (")[0], pick: JSON.stringify(board.names) }) },
    "Join or rename it",
  );
  const about = [
    task && `${task} · `,
    `${board.count} ranked, from ${counted(board.papers, "paper")}. A score opens its table. `,
    join,
    ".",
  ];
  return () => refill(byId("page"), article(`${dataset} / ${metric}`, about, entryTable(board)));
}

function showPicks() {
  const picks = picked();
  for (const box of document.querySelectorAll("input[data-board]")) box.checked = picks.includes(box.dataset.board);
  refill(
    byId("join"),
    joinPanel(
      picks.map((text) => JSON.parse(text)),
      (names) => pick([JSON.stringify(names)], false),
    ),
  );
}

function pick(boards, isPicked) {
  setOption("pick", ...picked().filter((one) => !boards.includes(one)), ...(isPicked ? boards : []));
  showPicks();
}

function boardRow(board) {
  const [[task, dataset, metric], key, [first]] = [board.names, JSON.stringify(board.names), board.entries];
  const label = `Pick ${board.names.filter(Boolean).join(" / ")}`;
  const box = html("input", {
    type: "checkbox",
    "data-board": key,
    "aria-label": label,
    change: () => pick([key], box.checked),
  });
  return html(
    "tr",
    {},
    html("td", {}, box),
    html("td", {}, html("a", { href: boardAddress(board.names) }, dataset)),
    html("td", {}, metric + arrow(board)),
    html("td", {}, task),
    html("td", { class: "number" }, board.count),
    html("td", { class: "number" }, board.papers),
    html("td", { class: "title" }, `${first.score} ${first.model}`),
  );
}

export async function boardsPage(options) {
  const [query, most] = [options.get("q") ?? "", Number(options.get("most")) || BOARDS_AT_ONCE];
  const { matching, boards } = await request("boards", { query, most });
  const keys = boards.map((board) => JSON.stringify(board.names));
  const all = html("input", {
    type: "checkbox",
    "aria-label": "Pick all that are shown",
    change: () => pick(keys, all.checked),
  });
  const heads = [[all], ["Benchmark"], ["Metric"], ["Task"], ["Entries", "number"], ["Papers", "number"], ["Leader"]];
  const more = () => {
    setOption("most", most + 4 * BOARDS_AT_ONCE);
    pages.show();
  };
  const count =
    matching || !query
      ? `${counted(matching, "board")}, the largest first. `
      : `No board has “${query}” in its names, models or papers. `;
  const models = html("button", { class: "link", click: modelNamesDialog }, "Join or part two names of a model");
  const list = article(
    "Boards",
    [count, models, "."],
    matching > 0 && listTable(heads, boards.map(boardRow)),
    matching > most && html("button", { class: "more", click: more }, `Show more of the other ${matching - most}`),
  );
  return () => {
    refill(
      byId("page"),
      html("div", { id: "sides" }, list, html("aside", { id: "join", "aria-label": "Join boards" })),
    );
    showPicks();
  };
}
