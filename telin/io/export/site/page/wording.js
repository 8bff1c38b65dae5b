// The words that all pages share.

const counted = (count, noun, nouns = `${noun}s`) => `${count.toLocaleString("en")} ${count === 1 ? noun : nouns}`;
const metricLabel = (board) => `${board.metric}\u00a0${board.higherIsBetter ? "↑" : "↓"}`;
const boardLabel = (board) => `${board.dataset}: ${board.metric}`;
const entryLabel = (result) => present([result.label, result.setting]).join(", ");
const scoreLabel = (result) => present([result.score, result.conversion]).join(", ");

const scoreMarks = (result) => [
  result.ocr && html("abbr", { class: "tag warning", title: "Read by OCR" }, "OCR"),
  result.conversion &&
    html("abbr", { class: "tag warning", title: result.conversion }, `converted from ${result.printed}`),
];

const heading = (above, name, ...facts) =>
  html("hgroup", {}, html("p", {}, above), html("h1", {}, name), html("p", {}, joined(facts, " · ")));
