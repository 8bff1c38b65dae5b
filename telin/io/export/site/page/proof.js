// The chosen score, and the panel that shows the table behind it.

let chosen;

const buttonOf = (result) => result && document.querySelector(`.score[data-key="${result.key}"]`);

// `others` are the numbers that differ from it, to be offered beside its table.
function scoreButton(result, others = []) {
  const attributes = {
    class: "score",
    "data-key": result.key,
    "aria-current": result === chosen,
    title: "Show its table",
  };
  const click = () => choose(result, others);
  return html("button", { ...attributes, click }, result.score, result.spread && ` ± ${result.spread}`);
}

function proofCaption(result) {
  const { paper, table } = result;
  const printed = result.conversion || result.printed === result.score ? "" : `, printed as ${result.printed}`;
  return [
    html("h2", {}, `${entryLabel(result)}: ${scoreLabel(result)}${printed}`),
    html(
      "p",
      {},
      result.own ? "From " : "Quoted in ",
      linkTo(paper, NARROW.matches ? paper.label : paper.title),
      `, page ${table.page}`,
      table.picture && [" · ", html("a", { href: table.picture }, "full size")],
    ),
    result.ocr && html("p", { class: "warning" }, "Read by OCR: check it against the picture."),
  ];
}

function otherNumbers(result, others) {
  const offer = (other) => {
    const click = () => {
      drawProof(other, [...others.filter((one) => one !== other), result]);
      byId("printed").focus();
    };
    return html("button", { class: "link", click }, `${other.score} in ${other.paper.label}`);
  };
  return others.length > 0 && html("p", { id: "others" }, "Also reported as ", joined(others.map(offer), ", "));
}

function drawProof(result, others) {
  const close = html("button", { "aria-label": "Close", click: closeProof }, "×");
  const tools = html("div", { class: "tools" }, zoomButtons(result), close);
  refill(
    byId("proof"),
    html("div", {}, tools, proofCaption(result), otherNumbers(result, others)),
    printedTable(result),
  );
  zoomPrint();
}

// With no result, the panel closes.
function showProof(result, others = []) {
  buttonOf(chosen)?.removeAttribute("aria-current");
  chosen = result;
  buttonOf(chosen)?.setAttribute("aria-current", "true");
  byId("proof").hidden = !result;
  if (result) drawProof(result, others);
}

// The style sheet's scroll padding keeps what is scrolled to clear of the panel.
const uncover = (element) => element?.scrollIntoView({ block: "nearest", inline: "nearest" });

function choose(result, others) {
  amendAddress({ entry: entryName(result) });
  showProof(result, others);
  if (document.activeElement === buttonOf(result) || NARROW.matches) uncover(buttonOf(result));
}

function closeProof() {
  if (byId("proof").contains(document.activeElement)) buttonOf(chosen)?.focus();
  amendAddress({ entry: "" });
  showProof();
}

// The nearest score above or below, in the same column.
function nextScore(button, direction) {
  const { cellIndex } = button.closest("td");
  const scores = [...button.closest("tbody").querySelectorAll(`td:nth-child(${cellIndex + 1}) .score`)];
  return scores[scores.indexOf(button) + direction];
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const direction = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const steps = { "-": -1, "+": 1, "=": 1 }[event.key];
  if (direction && event.target.matches(".score")) {
    event.preventDefault();
    const next = nextScore(event.target, direction);
    next?.focus();
    next?.click();
  } else if (chosen && steps) zoomPrint(steps);
  else if (chosen && event.key === "Escape") closeProof();
});

byId("page").addEventListener("focusin", ({ target }) => target.matches("td :focus-visible") && uncover(target));
byId("page").addEventListener("click", ({ target }) => {
  if (!target.closest("a, button")) target.closest("table:not(#matrix) tr")?.querySelector(".score")?.click();
});
