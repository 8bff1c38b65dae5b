// Which boards, models, papers and entries a query finds, the best first.

const SEARCHED = new Map();

const textOf = (one, names) => SEARCHED.get(one) ?? SEARCHED.set(one, searchable(names())).get(one);
const boardText = (board) => textOf(board, () => [board.dataset, board.task, board.metric, ...board.aliases]);
const modelText = (model) => textOf(model, () => [model.name, ...model.results.map((result) => result.label)]);
const paperText = (paper) => textOf(paper, () => [paper.title, paper.label, paper.name, paper.arxiv, ...paper.authors]);
const entryText = (entry) => textOf(entry, () => [entry.label, entry.model?.name, entry.setting]);

// Hits inside a word are left out where there are better ones: "arc" is not sought in "search".
function ranked(items, fit) {
  const hits = items.map((item) => ({ item, fit: fit(item) })).filter((hit) => hit.fit);
  hits.sort((one, other) => other.fit - one.fit);
  const best = hits[0]?.fit ?? 0;
  return { best, items: hits.filter((hit) => hit.fit > 1 || best === 1).map((hit) => hit.item) };
}

// A metric's alias counts only when it is typed whole, or "recognition" would find every board of accuracies.
function boardFit(query) {
  const [fit, typed] = [fitOf(query), searchable([query])];
  const isTyped = (alias) => typed.includes(alias);
  const aliases = new Map(
    Object.entries(DATA.metricAliases).map(([name, all]) => [name, all.map((one) => searchable([one]))]),
  );
  return (board, more = "") => {
    const text = `${boardText(board)}|${more}`;
    const own = fit(text);
    const others = own > 1 ? [] : (aliases.get(board.metric)?.filter(isTyped) ?? []);
    return others.length ? Math.min(fit([text, ...others].join("|")), 2) : own;
  };
}

// A dataset's usual board comes before its others.
const searchedBoards = (query) =>
  ranked(
    BOARDS.toSorted((one, other) => other.usual - one.usual),
    boardFit(query),
  );

// Each kind has its `items`, and the fit of the `best`. A board's entries are no hits for its name alone.
function searched(query) {
  const [fit, touches, withBoard] = [fitOf(query), touchOf(query), boardFit(query)];
  const entries = BOARDS.filter((board) => !withBoard(board)).flatMap((board) => board.entries);
  return {
    boards: searchedBoards(query),
    models: ranked(MODELS, (model) => fit(modelText(model))),
    papers: ranked(PAPERS, (paper) => fit(paperText(paper))),
    entries: ranked(entries, (entry) => touches(entryText(entry)) && withBoard(entry.board, entryText(entry))),
  };
}

// The boards that share most words with a name that no longer exists.
function nearestBoards(id, most) {
  const words = new Set(wordsOf(id));
  const shared = (board) => distinct(wordsOf(board.id)).filter((word) => words.has(word)).length;
  return BOARDS.filter(shared)
    .sort((one, other) => shared(other) - shared(one))
    .slice(0, most);
}
