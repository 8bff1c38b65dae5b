"use strict";
// Score over time. Styles are attributes, so that a saved plot looks the same.

const PLOT = { width: 640, height: 290, left: 62, right: 18, top: 40, bottom: 28, month: 2629.8e6, mostLabels: 6 };
const INK = { line: "#2456c4", own: "#7f9be0", quoted: "#9aa1b0", text: "#434b5c", grid: "#e4e7ed" };

// Each paper's own result that beat all before it. A quoted baseline's date is not known, so it sets no record.
function records(points, higherIsBetter) {
  const sign = higherIsBetter ? 1 : -1;
  const found = [];
  const own = points.filter((point) => point.entry.own);
  for (const point of own.sort((one, other) => one.time - other.time || sign * (other.score - one.score))) {
    if (!found.length || sign * (point.score - found.at(-1).score) > 0) found.push(point);
  }
  return found;
}

function scoreTicks(low, high) {
  const rough = (high - low) / 7;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const ticks = [];
  for (let count = Math.ceil(low / step); count * step <= high; count++) ticks.push(+(count * step).toPrecision(12));
  return ticks;
}

function timeTicks(start, end) {
  const step = [1, 3, 6, 12, 24, 60, 120].find((months) => (end - start) / PLOT.month / months <= 7) ?? 240;
  const ticks = [];
  const firstYear = new Date(start).getUTCFullYear();
  for (let month = 0, time; (time = Date.UTC(firstYear, month)) <= end; month += step) {
    if (time >= start) ticks.push([time, new Date(time).toISOString().slice(0, step < 12 ? 7 : 4)]);
  }
  return ticks;
}

function padded(values, least) {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const margin = Math.max((high - low) * 0.09, high === low ? least : 0);
  return [low - margin, high + margin];
}

// The latest records first, and none over another.
function recordLabels(best, x, y, higherIsBetter) {
  const halo = { stroke: "#fff", "stroke-width": 3, "paint-order": "stroke", "pointer-events": "none" };
  const placed = [];
  for (const point of best.toReversed()) {
    const { model } = point.entry;
    const name = entryLabel({ ...point.entry, model: model.length > 30 ? `${model.slice(0, 29)}…` : model });
    const width = 7.2 * name.length;
    const left = Math.max(PLOT.left + 4, Math.min(x(point.time) - width + 4, PLOT.width - PLOT.right - width));
    const label = { name, left, width, top: y(point.score) + (higherIsBetter ? -9 : 17) };
    const clear = (other) =>
      Math.abs(other.top - label.top) > 13 || other.left > left + width || left > other.left + other.width;
    if (placed.length < PLOT.mostLabels && placed.every(clear)) placed.push(label);
  }
  return placed.map(({ name, left, width, top }) =>
    svg("text", { x: left + width, y: top, "text-anchor": "end", ...halo }, name),
  );
}

function legend(hasQuoted) {
  const item = (x, mark, text) =>
    svg("g", { transform: `translate(${PLOT.left + x} 14)` }, mark, svg("text", { x: 14, y: 4 }, text));
  return [
    item(8, svg("path", { d: "M-8 0H8", stroke: INK.line, "stroke-width": 2 }), "State of the art"),
    item(140, svg("circle", { r: 4, fill: INK.own }), "A paper's own result"),
    hasQuoted && item(300, svg("circle", { r: 3, fill: "#fff", stroke: INK.quoted }), "Baseline, when it was quoted"),
  ];
}

function plotOf(board, points, choose) {
  const [start, end] = padded(
    points.map((point) => point.time),
    3 * PLOT.month,
  );
  const [low, high] = padded(
    points.map((point) => point.score),
    Math.abs(points[0].score) * 0.05 || 1,
  );
  const [right, bottom] = [PLOT.width - PLOT.right, PLOT.height - PLOT.bottom];
  const x = (time) => PLOT.left + ((time - start) / (end - start)) * (right - PLOT.left);
  const y = (score) => bottom - ((score - low) / (high - low)) * (bottom - PLOT.top);
  const best = records(points, board.higherIsBetter);
  const steps = best.map((point, index) => `${index ? `H${x(point.time)}V` : `M${x(point.time)} `}${y(point.score)}`);
  const dot = (point) => {
    const { entry } = point;
    const look = entry.own
      ? { r: 4.5, fill: best.includes(point) ? INK.line : INK.own }
      : { r: 3, fill: "#fff", stroke: INK.quoted };
    const title = svg("title", {}, `${entryLabel(entry)}: ${scoreLabel(entry)} (${DATA.tables[entry.table].date})`);
    return svg(
      "circle",
      { class: "dot", cx: x(point.time), cy: y(point.score), ...look, click: () => choose(entry) },
      title,
    );
  };
  const frame = { viewBox: `0 0 ${PLOT.width} ${PLOT.height}`, role: "img", "aria-label": `${board.metric} over time` };
  return svg(
    "svg",
    { ...frame, "font-family": "sans-serif", "font-size": 11.5, fill: INK.text },
    svg("rect", { width: PLOT.width, height: PLOT.height, fill: "#fff" }),
    ...legend(points.some((point) => !point.entry.own)),
    svg(
      "text",
      { transform: `translate(13 ${(PLOT.top + bottom) / 2}) rotate(-90)`, "text-anchor": "middle" },
      metricLabel(board),
    ),
    ...scoreTicks(low, high).flatMap((score) => [
      svg("path", { d: `M${PLOT.left} ${y(score)}H${right}`, stroke: INK.grid }),
      svg("text", { x: PLOT.left - 6, y: y(score) + 4, "text-anchor": "end" }, String(score)),
    ]),
    svg("path", { d: `M${PLOT.left} ${bottom}H${right}`, stroke: INK.quoted }),
    ...timeTicks(start, end).flatMap(([time, text]) => [
      svg("path", { d: `M${x(time)} ${bottom}v4`, stroke: INK.quoted }),
      svg("text", { x: x(time), y: bottom + 17, "text-anchor": "middle" }, text),
    ]),
    best.length > 0 &&
      svg("path", {
        class: "sota",
        d: `${steps.join("")}H${right}`,
        fill: "none",
        stroke: INK.line,
        "stroke-width": 2,
      }),
    ...points.toSorted((one, other) => one.entry.own - other.entry.own).map(dot),
    ...recordLabels(best, x, y, board.higherIsBetter),
  );
}

function drawPlot(figure, board, entries, choose) {
  const points = entries
    .map((entry) => ({ entry, score: Number(entry.score), time: Date.parse(DATA.tables[entry.table].date) }))
    .filter((point) => !Number.isNaN(point.time));
  if (!points.length) {
    figure.replaceChildren(html("figcaption", {}, "There is no plot, as no entry here has a date."));
    return;
  }
  const plot = plotOf(board, points, choose);
  const file = `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(plot))}`;
  const undated = entries.length - points.length;
  const note = undated > 0 && `Left out for want of a date: ${undated} of ${entries.length} entries. `;
  figure.replaceChildren(
    plot,
    html("figcaption", {}, note, html("a", { href: file, download: `${board.id}.svg` }, "Save as SVG")),
  );
}
