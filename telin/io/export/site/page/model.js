// One model, with what every paper reports of it.

const COMPARED_BOARDS = 5;

function modelPage(model) {
  const { board, score, setting, rank, params, flops, paper, confidence, remark } = COLUMN;
  const boards = model.boards.toSorted((one, other) => other.entries.length - one.entries.length);
  const {
    own = [],
    others = [],
    unranked = [],
  } = Object.groupBy(model.results, (result) =>
    !result.board ? "unranked" : result.paper === model.paper ? "own" : "others",
  );
  const key = (result) => (result.label === model.name ? "" : result.label);
  const columns = [
    board,
    score,
    setting,
    rank,
    paper,
    { head: "Printed as", key, class: "name", optional: true },
    params,
    flops,
  ];
  const content = [
    heading(
      "Model",
      model.name,
      model.paper ? html("span", {}, "from ", linkTo(model.paper, model.paper.title)) : "its own paper is not here",
      model.paper?.date,
      model.params && `${model.params.text} parameters`,
      counted(boards.length, "board"),
    ),
    html("a", { href: matrixAddress(boards.slice(0, COMPARED_BOARDS)) }, "Compare with other models"),
    resultSection("own", "In its own paper", own, columns),
    resultSection("quoted", model.paper ? "In other papers" : "In the papers", others, columns),
    resultSection("unranked", "Numbers that stand on no board", unranked, [...columns, confidence, remark]),
  ];
  return { title: model.name, content, results: model.results };
}
