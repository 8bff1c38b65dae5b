// One paper, with every score that it prints.

const FIRST_MODELS = 12;

function paperPage(paper) {
  const { board, model, score, setting, rank, params, flops, confidence, remark } = COLUMN;
  const page = { head: "Page", key: (result) => result.table.page, class: "number" };
  const columns = [board, model, score, setting, rank, params, flops, page];
  const {
    own = [],
    quoted = [],
    unranked = [],
  } = Object.groupBy(paper.results, (result) => (result.board ? ownership(result) : "unranked"));
  const authors = paper.authors.length > 2 ? `${paper.authors[0]} et al.` : paper.authors.join(" and ");
  const source = paper.url ? html("a", { href: paper.url }, `arXiv:${paper.arxiv}`) : paper.name;
  const models = paper.models.toSorted((one, other) => other.boards.length - one.boards.length).slice(0, FIRST_MODELS);
  const content = [
    heading("Paper", paper.title, authors, paper.date, source, counted(paper.boards.length, "board")),
    html(
      "nav",
      { class: "chips", "aria-label": "Its models" },
      models.map((one) => linkTo(one, one.name)),
    ),
    resultSection("own", "Its own results", own, columns),
    resultSection("quoted", "Baselines that it quotes", quoted, columns),
    resultSection("unranked", "Numbers that stand on no board", unranked, [...columns, confidence, remark]),
  ];
  return { title: paper.title, content, results: paper.results };
}
