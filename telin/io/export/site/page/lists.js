// The pages that list boards, models and papers: all of them, those that a search finds, or those near a dead link.

const FIRST_HITS = 12;
const NEAREST_BOARDS = 5;

const ofLeader = (column) => ({
  ...column,
  key: (board) => column.key(board.entries[0]),
  cell: (board) => (column.cell ?? column.key)(board.entries[0]),
});
const nameColumn = (head, key) => ({ head, key, cell: (one) => linkTo(one, key(one)), class: "name" });
const boardCount = numberColumn("Boards", (one) => one.boards.length);

const LIST_COLUMNS = {
  boards: [
    nameColumn("Dataset", (board) => board.dataset),
    { head: "Metric", key: (board) => board.metric, cell: metricLabel },
    ofLeader({ ...COLUMN.score, head: "Best", cell: (leader) => scoreCell(leader, leader.score) }),
    ofLeader(COLUMN.model),
    ofLeader(COLUMN.setting),
    { head: "Task", key: (board) => board.task, class: "paper" },
    numberColumn("Papers", (board) => board.papers.length),
    numberColumn("Entries", (board) => board.entries.length),
  ],
  models: [
    nameColumn("Model", (model) => model.name),
    boardCount,
    COLUMN.params,
    {
      head: "Own paper",
      key: (model) => model.paper?.label,
      cell: (model) => model.paper && linkTo(model.paper, model.paper.label),
      class: "paper",
    },
    { ...COLUMN.date, key: (model) => model.paper?.date },
  ],
  papers: [nameColumn("Paper", (paper) => paper.title), COLUMN.date, boardCount],
  entries: [COLUMN.board, COLUMN.model, COLUMN.score, COLUMN.setting, COLUMN.rank, COLUMN.paper],
};

const listOf = (kind, items, most) => sortableTable(kind, LIST_COLUMNS[kind], items, { most });
const countLine = (text) => html("p", { id: "count", role: "status" }, text);

function listPage(title, kind, items, noun) {
  const from = items === PAPERS ? "" : ` from ${counted(PAPERS.length, "paper")}`;
  return { title, content: [countLine(counted(items.length, noun) + from), listOf(kind, items, FIRST_ROWS)] };
}

function hitsPage(query) {
  const nouns = { boards: "board", models: "model", papers: "paper", entries: "entry" };
  const kinds = Object.entries(searched(query)).filter(([, hits]) => hits.items.length);
  const place = ([kind, hits]) => (kind === "entries" ? 0 : hits.best);
  kinds.sort((one, other) => place(other) - place(one));
  const found = ([kind, { items }]) => counted(items.length, nouns[kind], kind);
  const section = ([kind, { items }], index) =>
    html(
      "section",
      { class: !index && "first" },
      html("h2", {}, kind),
      listOf(kind, items, index < kinds.length - 1 ? FIRST_HITS : FIRST_ROWS),
    );
  const summary = kinds.length
    ? `${kinds.map(found).join(", ")}. Enter opens the first.`
    : `Nothing matches “${query}”.`;
  return { title: `Search: ${query}`, content: [countLine(summary), ...kinds.map(section)] };
}

function missingPage(name) {
  const [, kind = "board", id] = name.match(/^(?:(model|paper):)?([^~]*)/);
  const near = kind === "board" ? nearestBoards(id, NEAREST_BOARDS) : [];
  const search = html("a", { href: addressText({ options: { q: id.replaceAll("-", " ") } }) }, "Search for it");
  return {
    title: "Not found",
    content: [
      notice(`There is no ${kind} “${id}” on this site now. `, near.length ? "These are the nearest." : search),
      near.length > 0 && listOf("boards", near),
    ],
  };
}
