// Lets the reader pick boards, by search or from those that go with the ones picked.

const OFFERED_BOARDS = 8;

// Each other dataset's usual board. Those that share most models with the picked ones are first, and then the largest.
function relatedBoards(picked) {
  const modelsOn = (board) => board.results.map((result) => result.model);
  const models = new Set(picked.flatMap(modelsOn));
  const shared = new Map(
    BOARDS.map((board) => [board, distinct(modelsOn(board)).filter((model) => models.has(model)).length]),
  );
  const datasets = new Set(picked.map((board) => board.dataset));
  const usual = BOARDS.filter((board) => board.usual && !datasets.has(board.dataset));
  return usual.sort((one, other) => shared.get(other) - shared.get(one));
}

function boardPicker(picked, onChange) {
  const [chips, offers] = ["picked", "offers"].map((id) => html("div", { id, class: "chips" }));
  const chip = (board, verb, sign, changed) => {
    const click = (event) => {
      picked = changed;
      box.value = "";
      draw();
      onChange(picked);
      // The button is gone. A click by key counts no presses; after a tap, the focus would call up a phone's keyboard.
      if (!event.detail) box.focus();
    };
    const label = `${verb} ${boardLabel(board)}`;
    return html("button", { click, title: board.task, "aria-label": label }, `${boardLabel(board)} ${sign}`);
  };
  const draw = () => {
    const found = box.value.trim() ? searchedBoards(box.value).items : relatedBoards(picked);
    const offered = found.filter((board) => !picked.includes(board)).slice(0, OFFERED_BOARDS);
    refill(
      chips,
      picked.map((board) =>
        chip(
          board,
          "Remove",
          "×",
          picked.filter((other) => other !== board),
        ),
      ),
    );
    refill(
      offers,
      offered.map((board) => chip(board, "Add", "+", [...picked, board])),
    );
    if (box.value.trim() && !offered.length) refill(offers, notice(`No other board matches “${box.value}”.`));
  };
  const keydown = (event) => event.key === "Enter" && box.value.trim() && offers.querySelector("button")?.click();
  const box = html("input", {
    type: "search",
    "aria-label": "Add a benchmark",
    placeholder: "Add a benchmark",
    input: draw,
    keydown,
  });
  draw();
  return html("div", { id: "picker" }, chips, box, offers);
}
