// Joining the picked boards, with a preview; and two names of a model.
import { addressOf, readAddress } from "./address.js";
import { entryTable } from "./boards.js";
import { counted, dialog, distinct, html, options, present, refill } from "./dom.js";
import { busy, request } from "./server.js";
import { attempt, store } from "./steps.js";

const FIELDS = { task: "Task", dataset: "Benchmark", metric: "Metric" };
const PAUSE_MS = 300;
const MOST_BOARDS_WITH_ENTRIES = 2;

const label = (names) => present(names).join(" / ");

function previewOf({ results, papers, converted, unranked, outdone, boards }) {
  const costs = present([
    converted > 0 && `${counted(converted, "score")} will be converted to the board's metric or scale.`,
    unranked > 0 && `${counted(unranked, "result")} can no longer be ranked.`,
    outdone > 0 && `${counted(outdone, "row")} will leave best.csv, since a paper has one best on a board.`,
  ]);
  const board = (one) =>
    html(
      "section",
      {},
      html("h3", {}, label(one.names)),
      html(
        "small",
        {},
        `${one.count} ranked, from ${counted(one.papers, "paper")}. It takes in ${one.from.map(label).join("; ")}.`,
      ),
      boards.length <= MOST_BOARDS_WITH_ENTRIES && entryTable(one),
    );
  return [
    html(
      "p",
      {},
      `${counted(results, "result")} in ${counted(papers, "paper")} will change. No other board and no model's name will.`,
    ),
    costs.map((text) => html("p", { class: "notice" }, text)),
    boards.map(board),
  ];
}

// Two boards become the first. Of more, only a name that nearly all differ in alone is likely to be meant.
function suggested(boards) {
  const differs = (at) => distinct(boards.map((board) => board[at])).length > 1;
  const isOfTasks = boards.length > 2 && differs(0) && (differs(1) || differs(2));
  return boards[0].map((name, at) => (isOfTasks && at > 0 ? "" : name));
}

export function joinPanel(boards, unpick) {
  if (!boards.length) {
    const how =
      "Tick the boards that are one, beginning with the one whose names are to stay. You see what will change before it is saved.";
    return [
      html("h2", {}, "Join boards"),
      html("p", {}, how),
      html("p", {}, "To rename a board, tick it alone. To merge two tasks, tick their boards and give only the task."),
    ];
  }
  const preview = html("div", { id: "preview", "aria-live": "polite" });
  const save = html("button", { class: "main", disabled: true }, boards.length > 1 ? "Join" : "Rename");
  const actions = () => [{ kind: "join", boards, names: Object.fromEntries(new FormData(form)) }];
  const refuse = (error) => refill(preview, html("p", { class: "notice" }, error.message));
  let [turn, waiting] = [0, null];

  async function showPreview() {
    const asked = ++turn;
    refill(preview, html("p", {}, "Working out what will change…"));
    const view = await busy(() => request("preview", {}, { actions: actions() })).catch((error) => error);
    if (asked !== turn) return;
    if (view instanceof Error) return refuse(view);
    refill(preview, previewOf(view));
    save.disabled = false;
  }
  function input() {
    save.disabled = true;
    turn++;
    clearTimeout(waiting);
    waiting = setTimeout(showPreview, PAUSE_MS);
  }
  function submit(event) {
    event.preventDefault();
    const query = readAddress().options.get("q");
    attempt(() => store(actions(), addressOf("boards", query ? { q: query } : {})).catch(refuse));
  }

  const field = ([name, text], at) =>
    html(
      "label",
      {},
      text,
      html("input", {
        name,
        value: suggested(boards)[at],
        list: `join-${name}`,
        placeholder: "each keeps its own",
        autocomplete: "off",
      }),
      html("datalist", { id: `join-${name}` }, options(boards.map((board) => board[at]))),
    );
  const form = html("form", { input, submit }, Object.entries(FIELDS).map(field), save);
  const chip = (board) => html("button", { title: "Leave it out", click: () => unpick(board) }, `${label(board)} ×`);
  if (boards.length > 1) showPreview();
  else refill(preview, html("p", {}, "Tick another board to join the two, or change a name."));
  return [
    html("h2", {}, `${counted(boards.length, "board")} picked`),
    html("div", { class: "chips" }, boards.map(chip)),
    form,
    preview,
  ];
}

export async function modelNamesDialog() {
  const refusal = html("p", { class: "refusal", role: "alert" });
  const names = html("datalist", { id: "model-names" });
  const field = (name, text) =>
    html("label", {}, text, html("input", { name, list: names.id, autocomplete: "off", required: true }));
  const kinds = [html("option", { value: "merge" }, "one model"), html("option", { value: "part" }, "two models")];
  const submit = (event) => {
    event.preventDefault();
    const action = Object.fromEntries(new FormData(event.target));
    attempt(() =>
      store([action]).then(
        () => box.close(),
        (error) => refill(refusal, error.message),
      ),
    );
  };
  const box = dialog(
    "Two names of a model",
    html(
      "p",
      {},
      "As a row of an aliases file, this holds wherever the name stands, and reads every paper's text again. That takes a while.",
    ),
    html(
      "form",
      { submit },
      field("text", "The name to keep"),
      field("other", "The other"),
      html("label", {}, "They are", html("select", { name: "kind" }, kinds)),
      names,
      refusal,
      html("button", { class: "main" }, "Save"),
    ),
  );
  refill(names, options((await request("names")).model));
}
