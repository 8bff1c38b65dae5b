// Models by the boards that the reader picks. Which number stands for a model was chosen at export.

const DISAGREEING_MARK = "≠";

const matrixAddress = (boards) =>
  addressText({ page: "@matrix", options: boards.map((board) => ["board", pageName(board)]) });

// A board's cells by their model, each with its `place` among the column's scores.
function matrixColumn(board, setting) {
  const { cells = [], shared } = board.columns.find((column) => column.setting === setting) ?? {};
  const found = cells.map(resultsAt);
  const scores = distinct(found.map(([result]) => result.value)).sort((one, other) => one - other);
  if (board.higherIsBetter) scores.reverse();
  const cell = ([result, ...disagreeing]) => [
    result.model,
    { result, disagreeing, place: scores.indexOf(result.value) + 1 },
  ];
  return { board, shared, cells: new Map(found.map(cell)) };
}

function matrixCell({ board, shared }, { result, disagreeing, place }) {
  const title = `Also reported as ${disagreeing.map((other) => `${other.score} in ${other.paper.label}`).join(", ")}`;
  const about = present([result.board !== board && result.board.metric, !shared && result.setting]).join(", ");
  return html(
    "div",
    { class: `place-${place}` },
    disagreeing.length > 0 && html("abbr", { title }, `${DISAGREEING_MARK} `),
    scoreButton(result, disagreeing),
    scoreMarks(result),
    about && html("small", {}, about),
  );
}

// The first column that gives this cost, and those whose costs compare with its.
function costing(columns, name) {
  const giving = columns.filter((column) => [...column.cells.values()].some((cell) => cell.result[name]));
  return giving.filter((column) => column.board.costsCount === giving[0].board.costsCount);
}

// The best in the first column come first, then those in the next. A model's cost is the first that its scores have.
function matrixRows(columns) {
  const sources = { params: costing(columns, "params"), flops: costing(columns, "flops") };
  const rows = distinct(columns.flatMap((column) => [...column.cells.keys()])).map((model) => {
    const cells = columns.map((column) => column.cells.get(model));
    const cost = (name) => sources[name].map((column) => column.cells.get(model)?.result[name]).find(Boolean);
    return {
      model,
      places: cells.map((cell) => cell?.place ?? Infinity),
      params: cost("params"),
      flops: cost("flops"),
    };
  });
  return rows.sort((one, other) => one.places.map((place, index) => place - other.places[index]).find(Boolean) ?? 0);
}

function matrixTable(columns) {
  const scores = (column) => ({
    ...numberColumn(
      column.board.dataset,
      ({ model }) => column.cells.get(model)?.result.value,
      ({ model }) => (column.cells.has(model) ? matrixCell(column, column.cells.get(model)) : "–"),
    ),
    first: column.board.higherIsBetter ? -1 : 1,
    note: present([metricLabel(column.board), column.shared]).join(", "),
  });
  const name = {
    head: "Model",
    key: ({ model }) => model.name,
    cell: ({ model }) => linkTo(model, model.name),
    class: "name",
  };
  const key = `Best in bold, second underlined. ${DISAGREEING_MARK} Papers disagree. – Not found. A score opens its table.`;
  const all = [name, ...columns.map(scores), COLUMN.params, COLUMN.flops];
  return [html("small", {}, key), sortableTable("matrix", all, matrixRows(columns))];
}

function matrixPage() {
  const names = readAddress().options.getAll("board");
  const boardOf = (name) => BOARDS.includes(addressed(name)) && addressed(name);
  const lost = names.filter((name) => !boardOf(name)).map((name) => `“${name.split("~")[0]}”`);
  let picked = distinct(present(names.map(boardOf)));
  const [filters, table] = [html("div", { class: "filters" }), html("div")];
  const drawTable = () => {
    const setting = readAddress().options.get("setting") ?? "";
    const columns = picked.map((board) => matrixColumn(board, setting));
    if (!picked.length)
      refill(table, html("p", {}, "Pick benchmarks to see every model's scores on them side by side."));
    else if (columns.some((column) => column.cells.size)) refill(table, matrixTable(columns));
    else refill(table, notice(`No score on these boards is left by the filter: ${setting}.`));
    if (table.isConnected && !buttonOf(chosen)) closeProof();
  };
  const draw = () => {
    const stated = picked.flatMap((board) => board.columns).filter((column) => column.setting);
    refill(
      filters,
      settingSelector(
        stated.flatMap((column) => column.cells.map(() => column.setting)),
        drawTable,
      ),
    );
    drawTable();
  };
  const pick = (boards) => {
    picked = boards;
    setOption("board", ...boards.map(pageName));
    draw();
  };
  if (lost.length) draw();
  else pick(picked);
  const content = [
    lost.length > 0 && notice(`There is no board ${lost.join(" or ")} on this site now.`),
    heading("", "Compare models"),
    boardPicker(picked, pick),
    filters,
    table,
  ];
  return { title: "Compare models", content };
}
