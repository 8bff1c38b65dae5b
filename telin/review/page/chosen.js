// The bar under the table: all that is said of the chosen numbers.
import { boardAddress } from "./address.js";
import { byId, counted, distinct, html, present, refill, sentence } from "./dom.js";
import { editing, fieldButton, ownBox } from "./editor.js";
import { WORDS, actionOn, isResult, shown } from "./shown.js";
import { storeInTurn } from "./steps.js";

const STANDINGS = {
  ranked: ["rank", "Ranked", "It stands on its board"],
  unranked: ["unrank", "Not ranked", "It stays in results.csv, and off the boards, as an ablation does"],
  rejected: ["reject", "No result", "It is left out (r)"],
};

const stand = (kind) => storeInTurn([actionOn(shown.chosen, kind)]);
export const rejectOrRestore = () => stand(shown.chosen.some(isResult) ? "reject" : "restore");

function about(number) {
  const givers = distinct(present(Object.values(number.by)));
  const board = () => html("a", { href: boardAddress([number.task, number.dataset, number.metric]) }, "its board");
  const standing = {
    ranked: () => ["It stands on ", board(), number.best ? ", as the paper's best there." : "."],
    unranked: () => `Not ranked: ${number.reason}.`,
    rejected: () => `No result: ${number.reason}.`,
  };
  const sources = ["dataset", "metric"].filter((field) => number[field] && number.sources?.[field]);
  return [
    standing[number.standing](),
    number.conversion && ` ${sentence(number.conversion)}.`,
    sources.length > 0 &&
      ` ${sentence(sources.map((field) => `${WORDS[field]} from ${number.sources[field]}`).join(", "))}.`,
    givers.length > 0 && html("span", { class: "tag by" }, `answered by ${givers.join(", ")}`),
  ];
}

export function showChosen() {
  // An open field may be one of this bar's.
  if (editing.cancel) return;
  const numbers = shown.chosen;
  if (!numbers.length) return;
  const isOne = numbers.length === 1;
  const name = isOne ? "this number" : "the chosen";
  const field = (one) => html("div", {}, html("small", {}, sentence(WORDS[one])), fieldButton(one, numbers, name));
  const standing = ([value, [kind, text, title]]) =>
    html(
      "button",
      { title, "aria-pressed": String(numbers.every((one) => one.standing === value)), click: () => stand(kind) },
      text,
    );
  refill(
    byId("chosen"),
    html(
      "div",
      { class: "fields" },
      html("h2", {}, isOne ? numbers[0].printed : counted(numbers.length, "number")),
      present([isOne && "score", "model", "dataset", "metric", "setting", "task"]).map(field),
      ownBox(numbers, " The paper's own"),
      html("span", { class: "switch" }, Object.entries(STANDINGS).map(standing)),
      !numbers.some(isResult) &&
        html("button", { title: "Make it a result again (r)", click: rejectOrRestore }, "Restore"),
    ),
    html("p", {}, isOne ? about(numbers[0]) : "What you change here holds for the yellow numbers, and for no others."),
  );
}
