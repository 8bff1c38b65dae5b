// Storing an answer, taking it back, and saying what either did.
import { addressOf, tableAddress } from "./address.js";
import { article, byId, counted, html, listTable, refill, sentence } from "./dom.js";
import { busy, isBusy, request, workspace } from "./server.js";

const PAPERS_NAMED = 3;

// This tab's own steps, so that Undo never takes back what another tab said. They outlive a reload.
const ownSteps = () => JSON.parse(sessionStorage.getItem(workspace.name) ?? "[]");
const keepSteps = (steps) => sessionStorage.setItem(workspace.name, JSON.stringify(steps));

// Set by the app: draws the page at that address, or else the present one anew.
export const pages = { show: null };

export function say(text, kind = "") {
  Object.assign(byId("message"), { textContent: text, className: kind });
}

// For a click or a key: what goes wrong is said, and nothing starts while another step is under way.
export function attempt(job) {
  if (!isBusy()) busy(job).catch((error) => say(error.message, "error"));
}

let lastInLine = Promise.resolve();

// For answers that are given in quick succession, as ticks are. Each names its numbers, so it can wait for its turn.
export function storeInTurn(actions) {
  const turn = lastInLine.then(() => store(actions)).catch((error) => say(error.message, "error"));
  lastInLine = busy(() => turn);
}

export function showUndo() {
  const last = ownSteps().at(-1);
  const text = last ? `Undo: ${last.name}` : "Nothing to undo";
  Object.assign(byId("undo"), { textContent: text, title: `${text} (u)`, disabled: !last });
}

function changes({ results, papers }, paper) {
  if (!results) return "No result changed.";
  const others = Object.entries(papers).filter(([name]) => name !== paper);
  const named = others.slice(0, PAPERS_NAMED).map(([name, count]) => `${name} (${count})`);
  const more = others.length > PAPERS_NAMED ? ` and ${others.length - PAPERS_NAMED} more` : "";
  const where = others.length ? `, ${papers[paper] ? "also " : ""}in ${named.join(", ")}${more}` : "";
  return `${counted(results, "result")} changed${where}.`;
}

// `then` is the address to go on to. A refusal is thrown, and leaves the page as it is.
export async function store(actions, then) {
  const { step, name, change, remark, warning } = await request("step", {}, { actions });
  keepSteps([...ownSteps(), { step, name, address: location.hash }]);
  await pages.show(then);
  const isPlainYes = !change.results && !remark;
  const said = [`Saved: ${name}.`, !isPlainYes && changes(change, actions[0].paper), remark, warning];
  say(said.filter(Boolean).join(" "), remark || warning ? "remark" : "saved");
}

async function takeBack({ step, name, address }) {
  const forget = () => keepSteps(ownSteps().filter((one) => one.step !== step));
  try {
    const { change, warning } = await request("step", {}, { undo: step });
    forget();
    await pages.show(address);
    say(`Undone: ${name}. ${changes(change)} ${warning}`, warning ? "remark" : "saved");
  } catch (error) {
    // Another tab may have taken it back.
    if (!(await request("steps")).some((one) => one.step === step)) forget();
    showUndo();
    throw error;
  }
}

export function undo() {
  const last = ownSteps().at(-1);
  if (last) attempt(() => takeBack(last));
  else say("This tab has nothing to undo. Any earlier answer can be taken back under Answers.", "remark");
}

export const byTag = (by) => by && html("span", { class: "tag by", title: `Answered by ${by}, not by a person` }, by);

function stepRow(one) {
  // After the first click of two, the next answer's button lies under the pointer.
  const takeBackOnce = (event) => event.detail < 2 && attempt(() => takeBack(one));
  const name = sentence(one.name);
  return html(
    "tr",
    {},
    html(
      "td",
      {},
      one.table ? html("a", { href: tableAddress(one.table.paper, one.table.number) }, name) : name,
      one.unfit &&
        html("span", { class: "tag doubt", title: "It is kept, and applies again when it fits" }, "no longer fits"),
    ),
    html("td", {}, byTag(one.by) || "a person"),
    html("td", { class: "number" }, html("button", { click: takeBackOnce }, "Take back")),
  );
}

export async function answersPage() {
  const steps = await request("steps");
  const about = steps.length
    ? `${counted(steps.length, "answer")}, the newest first. Every later run applies them. A person's wins over a language model's.`
    : ["There are none yet. ", html("a", { href: addressOf("next") }, "Check the first table"), "."];
  const list = steps.length > 0 && listTable([["Answer"], ["By"], [""]], steps.map(stepRow));
  return () => refill(byId("page"), article("Answers", about, list));
}
