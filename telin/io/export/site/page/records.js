// The exported records, each with references to the others in place of their indexes.

const { boards: BOARDS, models: MODELS, papers: PAPERS, tables: TABLES, results: RESULTS } = DATA;

const resultsAt = (indexes) => indexes.map((index) => RESULTS[index]);
const distinct = (items) => [...new Set(items)];

for (const one of [...BOARDS, ...MODELS, ...PAPERS]) one.results = [];
for (const paper of PAPERS) paper.models = [];
for (const model of MODELS) {
  model.paper = PAPERS[model.paper];
  model.paper?.models.push(model);
}
for (const result of RESULTS) {
  result.table = TABLES[result.table];
  result.paper = PAPERS[result.table.paper];
  result.board = BOARDS[result.board];
  result.model = MODELS[result.model];
  result.entry = RESULTS[result.entry];
  result.value = Number(result.score);
  for (const one of [result.board, result.model, result.paper]) one?.results.push(result);
}
for (const board of BOARDS) {
  board.entries = resultsAt(board.entries);
  board.papers = distinct(board.results.map((result) => result.paper));
}
for (const one of [...MODELS, ...PAPERS]) one.boards = distinct(one.results.flatMap((result) => result.board ?? []));

BOARDS.sort((one, other) => other.entries.length - one.entries.length);
MODELS.sort((one, other) => other.boards.length - one.boards.length);
