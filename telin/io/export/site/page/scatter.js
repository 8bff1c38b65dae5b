// Draws scores as points, with a line through the best of them. Styles are attributes, so that a saved plot looks the same.

const PLOT = { height: 320, left: 54, right: 24, bottom: 42, line: 17, letter: 6.6, mostLabels: 8, longestLabel: 30 };
const INK = { line: "#2456c4", point: "#7f9be0", hollow: "#9aa1b0", text: "#434b5c", grid: "#e4e7ed" };
const LOOK = {
  best: { r: 4.5, fill: INK.line },
  solid: { r: 4, fill: INK.point },
  hollow: { r: 3, fill: "#fff", stroke: INK.hollow },
};
const LINE = { fill: "none", stroke: INK.line, "stroke-width": 2 };

const clipped = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

// Lays items side by side in as many lines as it takes. Each gets a left and a line.
function flowed(items, lengthOf, width) {
  let [left, line] = [0, 0];
  return items.map((item) => {
    if (left && left + lengthOf(item) > width) [left, line] = [0, line + 1];
    left += lengthOf(item);
    return { item, line, left: left - lengthOf(item) };
  });
}

// The title and the legend, and the height that they take.
function plotHead({ title, legend }, width) {
  const words = flowed(title.split(" "), (word) => 8.2 * (word.length + 1), width);
  const lines = Object.values(Object.groupBy(words, ({ line }) => line)).map((line) => line.map(({ item }) => item));
  const keys = flowed(legend, ([, text]) => 34 + PLOT.letter * text.length, width);
  const down = (line) => PLOT.line * (line + 1);
  const key = ({ item: [look, text], left, line }) =>
    svg(
      "g",
      { transform: `translate(${left + 14} ${down(lines.length + line)})` },
      look === "best" ? svg("path", { d: "M-8 0H8", ...LINE }) : svg("circle", LOOK[look]),
      svg("text", { x: 13, y: 4 }, text),
    );
  const bold = { x: 6, "font-size": 13, "font-weight": "bold" };
  return {
    parts: [...lines.map((line, index) => svg("text", { ...bold, y: down(index) }, line.join(" "))), ...keys.map(key)],
    height: down(lines.length + keys.at(-1).line + 1),
  };
}

// The best first, and none over another or over a point.
function bestLabels({ board, points, best }, { x, y, right }) {
  const halo = { stroke: "#fff", "stroke-width": 3, "paint-order": "stroke", "pointer-events": "none" };
  const labels = [];
  for (const { result, at } of best.toReversed()) {
    const name = entryLabel({ ...result, label: clipped(result.label, PLOT.longestLabel) });
    const width = PLOT.letter * name.length;
    const left = Math.max(PLOT.left + 4, Math.min(x(at) - width + 4, right - width));
    const top = y(result.value) + (board.higherIsBetter ? -9 : 17);
    const clear = (other) =>
      Math.abs(other.top - top) > 13 || other.left > left + width || left > other.left + other.width;
    const covers = (point) =>
      Math.abs(y(point.result.value) - top + 4) < 7 && Math.abs(x(point.at) - left - width / 2) < width / 2;
    if (labels.length < PLOT.mostLabels && labels.every(clear) && !points.some(covers))
      labels.push({ name, left, width, top });
  }
  return labels.map(({ name, left, width, top }) =>
    svg("text", { x: left + width, y: top, "text-anchor": "end", ...halo }, name),
  );
}

function plotAxes({ board, across }, { x, y, top, right, bottom }, xTicks, yTicks) {
  const middle = { "text-anchor": "middle" };
  return [
    svg("text", { transform: `translate(13 ${(top + bottom) / 2}) rotate(-90)`, ...middle }, metricLabel(board)),
    svg("text", { x: (PLOT.left + right) / 2, y: bottom + 35, ...middle }, across),
    svg("path", { d: `M${PLOT.left} ${bottom}H${right}`, stroke: INK.hollow }),
    ...yTicks.flatMap(([score, text]) => [
      svg("path", { d: `M${PLOT.left} ${y(score)}H${right}`, stroke: INK.grid }),
      svg("text", { x: PLOT.left - 6, y: y(score) + 4, "text-anchor": "end" }, text),
    ]),
    ...xTicks.flatMap(([at, text]) => [
      svg("path", { d: `M${x(at)} ${bottom}v4`, stroke: INK.hollow }),
      svg("text", { x: x(at), y: bottom + 17, ...middle }, text),
    ]),
  ];
}

// A chart has a `board`, a `title`, a `legend`, the `axis` and its name `across`, its `points`, and the `best` of them
// from left to right. A point has a `result`, the value that it stands `at`, that value's `text`, and a `look`.
function scatter(chart, width) {
  const { points, best } = chart;
  const head = plotHead(chart, width);
  const [top, right, bottom] = [head.height, width - PLOT.right, PLOT.height - PLOT.bottom];
  const xAxis = chart.axis(
    points.map((point) => point.at),
    Math.floor(width / 85),
  );
  const yAxis = scoreAxis(
    points.map((point) => point.result.value),
    7,
  );
  const x = (at) => PLOT.left + xAxis.share(at) * (right - PLOT.left);
  const y = (score) => bottom - yAxis.share(score) * (bottom - top);
  const area = { x, y, top, right, bottom };
  const steps = best.map(({ at, result }, index) => `${index ? `H${x(at)}V` : `M${x(at)} `}${y(result.value)}`);
  const dot = ({ result, at, text }, look) =>
    svg(
      "circle",
      { class: "dot", cx: x(at), cy: y(result.value), ...LOOK[look], click: () => choose(result) },
      svg("title", {}, `${entryLabel(result)}: ${scoreLabel(result)} (${text})`),
    );
  const dots = (look) => points.filter((one) => one.look === look && !best.includes(one)).map((one) => dot(one, look));
  const frame = { viewBox: `0 0 ${width} ${PLOT.height}`, role: "img", "aria-label": chart.title };
  return svg(
    "svg",
    { ...frame, "font-family": "sans-serif", "font-size": 11.5, fill: INK.text },
    svg("rect", { width, height: PLOT.height, fill: "#fff" }),
    head.parts,
    plotAxes(chart, area, xAxis.ticks, yAxis.ticks),
    best.length > 0 && svg("path", { class: "best", d: `${steps.join("")}H${right}`, ...LINE }),
    dots("hollow"),
    dots("solid"),
    best.map((point) => dot(point, "best")),
    bestLabels(chart, area),
  );
}
