// Changing one field in its place. While it is open, the numbers that it will change are the chosen ones.
import { byId, classes, counted, distinct, grouped, html, options, present, refill, sentence } from "./dom.js";
import { isBusy, request } from "./server.js";
import { WORDS, actionOn, choose, isResult, shown, telling, valuesOf } from "./shown.js";
import { attempt, store, storeInTurn } from "./steps.js";

const BOARD = ["task", "dataset", "metric"];
const HINTS = {
  dataset: "A subset or a split goes in brackets: MMLU (STEM), SQuAD 1.1 (dev).",
  setting: "How the model was run: 5-shot, 0-shot CoT, fine-tuned. Leave it empty for none.",
  score: "On the board's scale.",
  task: "Another wording renames the task of the whole board, in every paper.",
};

export const editing = { cancel: null };

function actionsFor(field, text, numbers) {
  if (BOARD.includes(field)) return [actionOn(numbers, "name", { names: { [field]: text } })];
  if (field !== "score") return [actionOn(numbers, field, { text })];
  // A score that is typed for a board of accuracies must not fall back to one of errors.
  const [{ complement, metric }] = numbers;
  return present([
    actionOn(numbers, "correct", { text }),
    complement && actionOn(numbers, "name", { names: { metric } }),
  ]);
}

// Those of this table first, then those that go with the numbers' other names.
async function completions(field, [number]) {
  const names = await request("names");
  const fit = (board) => BOARD.filter((other, at) => other !== field && number[other] === board[at]).length;
  const boards = BOARD.includes(field) ? names.boards.toSorted((one, other) => fit(other) - fit(one)) : [];
  const here = shown.table.numbers.filter(isResult).map((one) => one[field]);
  return [here, boards.map((board) => board[BOARD.indexOf(field)]), names[field] ?? []];
}

// Pairs of words and numbers. The first is what was clicked on.
function scopes(field, numbers, name) {
  const results = shown.table.numbers.filter(isResult);
  const byValue = [...grouped(telling(numbers), (one) => one[field])];
  const whereIt = (value) => (value ? `“${value}”` : "none");
  const wider = !["model", "score"].includes(field);
  const all = present([
    { name, numbers },
    byValue.length > 1 &&
      byValue.length < 5 &&
      byValue.map(([value, some]) => ({ name: `only those with ${whereIt(value)}`, numbers: some })),
    wider && { name: "the whole table", numbers: distinct([...numbers, ...results]) },
    field !== "score" &&
      byValue.length === 1 && {
        name: `all with ${whereIt(byValue[0][0])}`,
        numbers: distinct([...numbers, ...results.filter((one) => one[field] === byValue[0][0])]),
      },
  ]);
  const key = (scope) =>
    scope.numbers
      .map((one) => one.place)
      .sort()
      .join(" ");
  return all.filter((scope, index) => all.findIndex((other) => key(other) === key(scope)) === index);
}

function edit(button, field, numbers, name) {
  // The table is about to be drawn anew, which would lose what is typed.
  if (isBusy()) return;
  editing.cancel?.();
  const values = valuesOf(numbers, field);
  const value = values.length === 1 ? values[0] : "";
  const label = sentence(WORDS[field]);
  const input = html("input", {
    id: "typed",
    form: "editor",
    list: "completions",
    value,
    "aria-label": label,
    autocomplete: "off",
  });
  const [list, refusal] = [html("datalist", { id: "completions" }), html("span", { class: "refusal", role: "alert" })];
  const cancel = () => {
    editing.cancel = null;
    input.remove();
    form.remove();
    button.classList.remove("edited");
    choose(shown.chosen);
  };
  const submit = (event) => {
    event.preventDefault();
    const refuse = (error) => {
      refill(refusal, error.message);
      input.focus();
    };
    attempt(() => store(actionsFor(field, input.value, shown.chosen)).catch(refuse));
  };
  const scope = (one, index) => {
    const change = () => {
      choose(one.numbers);
      input.focus();
    };
    const radio = html("input", { type: "radio", name: "scope", checked: !index, change });
    return html("label", {}, radio, ` ${one.name} `, html("small", {}, `(${counted(one.numbers.length, "number")})`));
  };
  const keydown = (event) => event.key === "Escape" && cancel();
  const form = html(
    "form",
    { id: "editor", submit, keydown },
    html("div", {}, html("b", {}, `${label} of`), scopes(field, numbers, name).map(scope)),
    html(
      "div",
      {},
      html("button", { class: "main" }, "Save"),
      html("button", { type: "button", click: cancel }, "Cancel"),
      refusal,
      html("small", {}, "Only the yellow numbers change. ", HINTS[field]),
    ),
    list,
  );
  input.addEventListener("keydown", keydown);
  editing.cancel = cancel;
  choose(numbers);
  button.classList.add("edited");
  button.after(input);
  byId("chosen").after(form);
  input.select();
  if (field !== "score")
    completions(field, numbers).then(
      (texts) => refill(list, options(texts)),
      () => {},
    );
}

// How a field of these numbers stands: in doubt, or given by a person or by a language model.
export function marksOf(numbers, field) {
  const told = telling(numbers);
  const doubts = distinct(present(told.map((one) => one.doubts[field])));
  const models = distinct(present(told.map((one) => one.by[field])));
  const isAnswered = told.every((one) => one.by[field] === "");
  const sources = distinct(present(told.map((one) => one.sources?.[field])));
  const notes = present([
    doubts,
    models.map((by) => `Answered by ${by}`),
    isAnswered ? "A person's answer" : !models.length && sources.map((one) => `From ${one}`),
  ]);
  return { kind: classes(doubts.length > 0 && "doubt", models.length > 0 && "by", isAnswered && "answered"), notes };
}

// `name` is what these numbers are: "this column". `instead` is shown where they differ.
export function fieldButton(field, numbers, name, instead) {
  const values = valuesOf(numbers, field);
  const { kind, notes } = marksOf(numbers, field);
  const text = values.length > 1 ? (instead ?? `${values.length} different`) : values[0] || "none";
  const title = [present(values).join("\n"), ...notes, `Click to change the ${WORDS[field]}`].join("\n").trim();
  const attributes = {
    class: classes("field", kind, (values.length > 1 || !values[0]) && "blank"),
    "data-field": field,
    title,
  };
  const button = html(
    "button",
    { ...attributes, click: () => edit(button, field, numbers, name) },
    html("span", {}, text),
  );
  return html("span", { class: `slot ${field}` }, button);
}

export function ownBox(numbers, text) {
  const values = valuesOf(numbers, "own");
  const { kind, notes } = marksOf(numbers, "own");
  const click = (event) => {
    // The box shows what is stored, once it is.
    event.preventDefault();
    choose(numbers);
    if (event.detail < 2) storeInTurn([actionOn(numbers, values.includes(false) ? "own" : "quoted")]);
  };
  const box = html("input", {
    type: "checkbox",
    checked: !values.includes(false),
    "aria-label": "The paper's own",
    click,
  });
  box.indeterminate = values.length > 1;
  const title = ["Ticked if the model is the paper's own, and not quoted from another", ...notes].join("\n");
  return html("label", { class: classes("own-box", kind), title }, box, text);
}
