// The reviewer's actions, each on one key and one button.
import { showBoards } from "./boards.js";
import { ask, byId, offer, request, say } from "./dom.js";
import { currentNumber, moveTo, showTable, shown, step } from "./grid.js";

const PAPERS_NAMED = 4;
const FIELDS = ["task", "dataset", "metric"];
// This page's own steps, so that undo never takes back what another tab said.
const steps = [];
let pending = Promise.resolve();
let running = 0;

// One after the other, so that keys typed ahead act on what the earlier ones left.
function queued(job) {
  document.body.setAttribute("aria-busy", String(++running > 0));
  pending = pending
    .then(job)
    .catch((error) => say(error.message, true))
    .finally(() => document.body.setAttribute("aria-busy", String(--running > 0)));
}

function showView(id) {
  for (const view of document.querySelectorAll("main")) view.hidden = view.id !== id;
}

async function showState(state, at = null) {
  const unfit = state.unfit ? `, ${state.unfit} answers that no longer fit (see --unfit)` : "";
  byId("progress").textContent = `${state.done} tables done, ${state.waiting} waiting${unfit}`;
  showView(state.table ? "review" : "finished");
  if (state.table) await showTable(state.table, at);
}

async function open(query = {}, at = null) {
  await showState(await (await request("state", query)).json(), at);
}

const showing = () => (shown.table ? [shown.table.paper, shown.table.number] : null);

async function send(body, verb) {
  const state = await (await request("step", {}, body)).json();
  const { tables, results, papers } = state.change;
  const names = Object.entries(papers).map(([paper, count]) => `${paper} (${count})`);
  const others = names.length > PAPERS_NAMED ? ` and ${names.length - PAPERS_NAMED} more papers` : "";
  const where = names.length ? `: ${names.slice(0, PAPERS_NAMED).join(", ")}${others}` : "";
  say(`${verb}. It changed ${counted(results, "result")} in ${counted(tables, "table")}${where}. ${state.warning}`, state.warning);
  byId("message").title = names.join("\n");
  await showState(state);
  return state.change.step;
}

const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

async function answer(kind, fields = {}) {
  const { table, cell } = shown;
  const place = table && { paper: table.paper, table: table.number, row: cell.row, col: cell.col };
  const at = showing();
  const action = { kind, ...place, part: currentNumber()?.part ?? null, ...fields };
  steps.push({ undo: await send({ actions: [action], showing: at }, "Stored"), showing: at });
}

async function undo() {
  if (steps.length) await send(steps.pop(), "Undone");
  else if (confirm("This tab has nothing to undo. Take back the workspace's last answer, whoever gave it?")) {
    await send({ undo: 0, showing: showing() }, "Undone");
  }
}

function needNumber() {
  if ((currentNumber()?.part ?? null) === null) throw new Error("Move to a number that can be a score first.");
  return currentNumber().result;
}

async function knownBoards() {
  return (await (await request("names")).json()).boards;
}

async function chooseBoard() {
  const result = needNumber();
  const boards = await knownBoards();
  const form = byId("board-dialog").querySelector("form");
  // Each field offers first the names that go with what the other two say.
  form.oninput = () =>
    FIELDS.forEach((field, at) => {
      const fit = (board) => FIELDS.filter((other, index) => index !== at && form.elements[other].value === board[index]).length;
      offer(`${field}-names`, boards.toSorted((one, other) => fit(other) - fit(one)).map((board) => board[at]));
    });
  const asked = ask("board-dialog", Object.fromEntries(FIELDS.map((field) => [field, result?.[field] ?? ""])));
  form.oninput();
  const given = await asked;
  if (given) {
    const { whole, ...names } = given;
    await answer("name", { names, whole_table: Boolean(whole) });
  }
}

async function correct() {
  const result = needNumber();
  if (!result && !currentNumber().reason.startsWith("the review rejected it")) {
    throw new Error("This number is no result. Choose its board first.");
  }
  const given = await ask("correct-dialog", { score: result?.score ?? "", model: result?.model ?? "" });
  const changed = (name) => (given[name] === result?.[name] ? "" : given[name]);
  if (given) await answer("correct", { text: changed("score"), other: changed("model") });
}

async function markEntity() {
  offer("caption-words", shown.table.caption.split(/[\s,;:()]+/).map((word) => word.replace(/\.$/, "")));
  const given = await ask("caption-dialog", { text: getSelection().toString().trim() });
  if (given) await answer("entity", given);
}

async function relate() {
  offer("all-names", (await knownBoards()).flat());
  const given = await ask("alias-dialog", { alias: shown.cell?.header ? shown.cell.text : "" });
  if (!given) return;
  say("Linking every paper again…");
  await answer(given.kind, { text: given.name, other: given.alias });
}

async function confirmShown() {
  const { header } = shown.cell;
  if (header && !header.type) throw new Error("No type is shown for these heads: choose one.");
  if (header) return answer("type", { type: header.type });
  const result = needNumber();
  return answer("name", { names: Object.fromEntries(FIELDS.map((field) => [field, result?.[field] ?? ""])) });
}

const openEntry = (entry) => queued(() => open({ paper: entry.paper, table: entry.table }, entry));

async function leaderboards() {
  showView("boards");
  byId("search").focus();
  await showBoards(openEntry);
}

const ANYWHERE = { q: () => open(), l: leaderboards, g: relate, u: undo };
const ON_A_TABLE = {
  ArrowUp: () => step(-1, 0),
  ArrowDown: () => step(1, 0),
  ArrowLeft: () => step(0, -1),
  ArrowRight: () => step(0, 1),
  "/": () => moveTo(shown.cell, shown.part + 1),
  t: () => answer("type", { type: "task" }),
  d: () => answer("type", { type: "dataset" }),
  m: () => answer("type", { type: "metric" }),
  o: () => answer("type", { type: "model" }),
  x: () => answer("type", { type: "other" }),
  a: confirmShown,
  b: chooseBoard,
  w: () => answer(needNumber()?.own ? "quoted" : "own"),
  e: correct,
  r: () => answer("reject"),
  c: markEntity,
  n: () => answer("no-results"),
  s: () => answer("skip"),
  Enter: () => answer("done"),
};

const actionOf = (key) => ANYWHERE[key] ?? (byId("review").hidden ? null : ON_A_TABLE[key]);

document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target === byId("search")) event.target.blur();
  const typing = event.target.closest("input, dialog") || (event.key === "Enter" && event.target.closest("button"));
  const held = event.repeat && !event.key.startsWith("Arrow");
  if (typing || held || event.ctrlKey || event.metaKey || event.altKey || !actionOf(event.key)) return;
  event.preventDefault();
  queued(actionOf(event.key));
});
for (const button of document.querySelectorAll("button[data-key]")) {
  // The caption's selection must outlive the click, and Enter must still mean "done" after it.
  button.onmousedown = (event) => event.preventDefault();
  button.onclick = () => queued(actionOf(button.dataset.key));
}
byId("search").oninput = () => showBoards(openEntry).catch((error) => say(error.message, true));

say("Arrow keys move over the table, and each button shows its key.");
queued(() => open());
