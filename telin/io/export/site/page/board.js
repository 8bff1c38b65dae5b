// One board: its filters, its plot and its entries.

const NO_SETTING = DATA.noSetting;

// What the address's filters leave of a board.
function boardView(board) {
  const { options } = readAddress();
  const [own, setting] = [options.has("own"), options.get("setting") ?? ""];
  const kept = (entry) => (entry.own || !own) && (!setting || setting === (entry.setting ?? NO_SETTING));
  return {
    entries: board.entries.filter(kept),
    fronts: board.fronts.find((one) => one.own === own && one.setting === setting) ?? { params: [], flops: [] },
    filters: present([setting === NO_SETTING ? "no stated setting" : setting, own && "papers' own results"]),
  };
}

// The commonest first. One that the address asks for is offered even if no entry has it, to show why there are none.
function settingSelector(settings, onChange) {
  const asked = readAddress().options.get("setting") ?? "";
  const groups = Map.groupBy(settings, (setting) => setting);
  if (asked && !groups.has(asked)) groups.set(asked, []);
  const choices = [...groups]
    .sort(([, one], [, other]) => other.length - one.length)
    .map(([setting, all]) => [setting, `${setting === NO_SETTING ? "Not stated" : setting} (${all.length})`]);
  const change = (setting) => {
    setOption("setting", setting);
    onChange();
  };
  return (
    (asked || settings.some((one) => one !== NO_SETTING)) &&
    selector("Setting", [["", "Any"], ...choices], asked, change)
  );
}

function metricLinks(board) {
  const siblings = BOARDS.filter((other) => other.task === board.task && other.dataset === board.dataset);
  const link = (other) => (other === board ? html("b", {}, metricLabel(other)) : linkTo(other, metricLabel(other)));
  return html("nav", { class: "chips", "aria-label": "Metrics" }, siblings.map(link));
}

function entriesTable(board, entries) {
  const rank = { head: "Rank", key: (entry) => entry.rank, class: "number" };
  const score = { ...COLUMN.score, head: metricLabel(board), first: board.higherIsBetter ? -1 : 1 };
  const { model, setting, params, flops, paper, date, confidence } = COLUMN;
  const columns = [rank, model, score, setting, params, flops, paper, date, confidence];
  return sortableTable("entries", columns, entries, { sorted: rank, rowClass: ownership });
}

const plottedAgainst = () => Object.keys(COSTS).find((cost) => cost === readAddress().options.get("x")) ?? "";

// On a phone it starts folded, to leave the screen to the leaders.
function plotFold(board, figure, onChange) {
  const against = plottedAgainst();
  const costs = Object.keys(COSTS).filter((cost) => cost === against || board.entries.some((entry) => entry[cost]));
  const change = (cost) => {
    setOption("x", cost);
    onChange();
  };
  const choices = [["", "Date"], ...costs.map((cost) => [cost, COSTS[cost].name])];
  return html(
    "details",
    { id: "fold", open: Boolean(against) || !NARROW.matches },
    html("summary", {}, "Plot"),
    costs.length > 0 && selector("Against", choices, against, change),
    figure,
  );
}

function boardPage(board) {
  const [figure, list] = [html("figure", { id: "plot" }), html("div")];
  const drawPlot = () => refill(figure, boardPlot(board, boardView(board), plottedAgainst()));
  const draw = () => {
    const { entries, filters } = boardView(board);
    const clear = html("a", { href: addressText({ page: pageName(board) }) }, "Show all entries");
    refill(
      list,
      entries.length
        ? entriesTable(board, entries)
        : notice(`No entry is left by the filters: ${filters.join(", ")}. `, clear),
    );
    fold.hidden = !entries.length;
    drawPlot();
    return entries;
  };
  const filter = () => {
    const entries = draw();
    if (!entries.includes(chosen)) amendAddress({ entry: "" });
    showProof(entries.includes(chosen) ? chosen : NARROW.matches ? undefined : entries[0]);
  };
  const onlyOwn = (own) => {
    setOption("own", own && "1");
    filter();
  };
  const fold = plotFold(board, figure, drawPlot);
  const [first] = draw();
  const compare = html("a", { href: matrixAddress([board]) }, "Compare with other boards");
  const facts = [
    `${counted(board.entries.length, "entry", "entries")} from ${counted(board.papers.length, "paper")}`,
    `${board.higherIsBetter ? "higher" : "lower"} is better`,
  ];
  const content = [
    heading(board.task, board.dataset, ...facts),
    metricLinks(board),
    html(
      "div",
      { class: "filters" },
      settingSelector(
        board.entries.map((entry) => entry.setting ?? NO_SETTING),
        filter,
      ),
      checkbox("Only papers' own results", readAddress().options.has("own"), onlyOwn),
      compare,
    ),
    fold,
    list,
  ];
  return { title: boardLabel(board), content, results: board.results, first };
}
