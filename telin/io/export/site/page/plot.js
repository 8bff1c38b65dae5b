// A board's scores against time, with the state of the art, or against a cost, with the Pareto front.

const WIDEST_PLOT = 680;
const COSTS = {
  params: { name: "Parameters", lacking: "size", units: ["", "K", "M", "B", "T"] },
  flops: { name: "FLOPs", lacking: "count of FLOPs", units: ["", "K", "M", "G", "T", "P", "E", "Z", "Y"] },
};

// Each result that beat all before it.
function records(points, higherIsBetter) {
  const merit = (point) => (higherIsBetter ? point.result.value : -point.result.value);
  const found = [];
  for (const point of points.toSorted((one, other) => one.at - other.at || merit(other) - merit(one))) {
    if (!found.length || merit(point) > merit(found.at(-1))) found.push(point);
  }
  return found;
}

// A model with no paper here has no date. It is drawn when it was quoted, and sets no record.
function timeChart(board, entries) {
  const points = entries.flatMap((result) => {
    const text = result.date ?? result.paper.date;
    return text ? { result, text, at: Date.parse(text), look: result.date ? "solid" : "hollow" } : [];
  });
  const legend = { best: "State of the art", solid: "At its own paper's date", hollow: "When it was quoted" };
  const best = records(
    points.filter((point) => point.result.date),
    board.higherIsBetter,
  );
  return { points, best, legend, across: "Date", lacking: "date", axis: timeAxis };
}

function costChart(cost, entries, front) {
  const { name, lacking, units } = COSTS[cost];
  const points = entries.flatMap((result) => {
    const { value, text } = result[cost] ?? {};
    return value ? { result, text, at: value, look: result.own ? "solid" : "hollow" } : [];
  });
  const legend = { best: "Pareto front", solid: "A paper's own result", hollow: "Quoted" };
  const best = front.map((result) => points.find((point) => point.result === result));
  return { points, best, legend, across: name, lacking, axis: (costs, most) => costAxis(costs, most, units) };
}

// `view` holds the entries that the filters leave, their fronts, and the filters in words.
function boardPlot(board, view, against) {
  const { entries, fronts, filters } = view;
  const chart = against ? costChart(against, entries, resultsAt(fronts[against])) : timeChart(board, entries);
  const { points, best, lacking } = chart;
  if (!points.length) return html("figcaption", {}, `There is no plot, as no entry here has a ${lacking}.`);
  const isUsed = ([look]) => (look === "best" ? best.length : points.some((point) => point.look === look));
  const legend = Object.entries(chart.legend).filter(isUsed);
  const title = present([boardLabel(board), board.task && `(${board.task})`]).join(" ");
  const drawn = (width) => scatter({ ...chart, board, legend, title: [title, ...filters].join(", ") }, width);
  const file = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(drawn(WIDEST_PLOT)))}`;
  const left = entries.length - points.length;
  return [
    drawn(Math.min(innerWidth - 42, WIDEST_PLOT)),
    html(
      "figcaption",
      {},
      left > 0 && `Left out for want of a ${lacking}: ${left} of ${entries.length} entries. `,
      html("a", { href: file, download: `${present([board.id, against]).join("-")}.svg` }, "Save as SVG"),
    ),
  ];
}
