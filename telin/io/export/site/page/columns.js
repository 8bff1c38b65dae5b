// The columns that tables of results are made of. A score stands third at the latest, to be on a phone's screen.

const numberColumn = (head, key, cell) => ({ head, key, cell, class: "number", first: -1 });
const costColumn = (head, cost) => ({
  ...numberColumn(
    head,
    (one) => one[cost]?.value,
    (one) => one[cost]?.text,
  ),
  optional: true,
});

const modelLink = (result) => (result.model ? linkTo(result.model, result.label) : result.label);
const scoreCell = (result, score) => html("div", { "data-setting": result.setting }, score, scoreMarks(result));
const ownership = (result) => (result.own ? "own" : "quoted");

function boardLink(result) {
  if (!result.board) return result.measured;
  const href = addressText({ page: pageName(result.board), entry: entryName(result) });
  return html("a", { href, title: result.board.task }, boardLabel(result.board));
}

const COLUMN = {
  board: {
    head: "Board",
    key: (result) => (result.board ? boardLabel(result.board) : (result.measured ?? "")),
    cell: boardLink,
    class: "name",
  },
  model: { head: "Model", key: (result) => result.label, cell: modelLink, class: "name" },
  score: numberColumn(
    "Score",
    (result) => result.value,
    (result) => scoreCell(result, scoreButton(result)),
  ),
  setting: { head: "Setting", key: (result) => result.setting, optional: true, class: "setting" },
  rank: {
    head: "Rank",
    key: (result) => result.rank,
    cell: (result) => result.board && `${result.rank} of ${result.board.entries.length}`,
    class: "number",
    optional: true,
  },
  params: costColumn("Params", "params"),
  flops: costColumn("FLOPs", "flops"),
  paper: {
    head: "Paper",
    key: (result) => result.paper.label,
    cell: (result) => [!result.own && "quoted in ", linkTo(result.paper, result.paper.label)],
    class: "paper",
  },
  date: { head: "Date", key: (one) => one.date, class: "date", optional: true },
  remark: { head: "Why", key: (result) => result.remark, class: "long" },
  confidence: numberColumn(
    "Conf.",
    (result) => result.confidence,
    (result) => result.confidence.toFixed(2),
  ),
};

// Results on many boards, the largest board first. Those on none start folded.
function resultSection(id, title, results, columns) {
  const size = (result) => result.board?.entries.length ?? 0;
  const { key } = COLUMN.board;
  const ordered = results.toSorted(
    (one, other) => size(other) - size(one) || collator.compare(key(one), key(other)) || one.rank - other.rank,
  );
  const summary = html("summary", {}, html("h2", {}, `${title} (${results.length})`));
  const table = sortableTable(id, columns, ordered, { rowClass: ownership });
  return results.length > 0 && html("details", { open: id !== "unranked" }, summary, table);
}
