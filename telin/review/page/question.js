// "Is this what the table says?", with what is in doubt and the three answers that end a table.
import { addressOf } from "./address.js";
import { counted, distinct, grouped, html } from "./dom.js";
import { editing } from "./editor.js";
import { actionOn, choose, isResult, meant, measurementOf, shown, systemOf } from "./shown.js";
import { attempt, byTag, store } from "./steps.js";

// A table cannot have been looked at in less: the second half of a double click must not end the next one.
const LEAST_LOOK_MS = 600;

let hasJustEnded = false;

export const endings = () => [...document.querySelectorAll(".ending")];

// "Yes" stores the names as they are shown, so that they hold whatever a later run or answer makes of the table.
function confirmations() {
  const boards = grouped(
    shown.table.numbers.filter((one) => one.confirmable),
    (one) => JSON.stringify([one.dataset, one.metric]),
  );
  return [...boards.values()].map((numbers) =>
    actionOn(numbers, "name", { names: { dataset: numbers[0].dataset, metric: numbers[0].metric } }),
  );
}

function end(kind) {
  attempt(async () => {
    hasJustEnded = true;
    try {
      await store([...(kind === "done" ? confirmations() : []), actionOn([], kind)], addressOf("next"));
    } finally {
      const enable = () => {
        hasJustEnded = false;
        for (const button of endings()) button.disabled = false;
      };
      setTimeout(enable, LEAST_LOOK_MS);
    }
  });
}

// Each kind of doubt is a button, which goes from one column or row that has it to the next.
function doubtButtons() {
  const doubts = shown.table.numbers.flatMap((number) =>
    Object.entries(number.doubts).map(([field, why]) => ({ number, field, why })),
  );
  const [measurement, system] = shown.table.turned ? ["row", "column"] : ["column", "row"];
  return [...grouped(doubts, (doubt) => doubt.why)].map(([why, some]) => {
    const [{ field }, numbers] = [some[0], distinct(some.map((doubt) => doubt.number))];
    const [laneOf, noun] =
      {
        dataset: [measurementOf, measurement],
        metric: [measurementOf, measurement],
        model: [systemOf, system],
        own: [systemOf, system],
      }[field] ?? [];
    const groups = laneOf
      ? distinct(numbers.map((one) => laneOf(one)[0])).map((first) => meant(laneOf(first)))
      : [numbers];
    const click = () => {
      editing.cancel?.();
      choose(groups[(groups.findIndex((group) => group === shown.chosen) + 1) % groups.length]);
    };
    const count = laneOf ? counted(groups.length, noun) : counted(numbers.length, "number");
    return html("button", { class: "doubt", title: "Show me", click }, `${why} (${count})`);
  });
}

export function question() {
  const { state, by } = shown.table.of.tables[shown.table.number - 1];
  const ending = (kind, text, key, title) =>
    html(
      "button",
      {
        class: kind === "done" ? "ending main" : "ending",
        title,
        disabled: hasJustEnded,
        click: (event) => event.detail < 2 && end(kind),
      },
      text,
      html("kbd", {}, key),
    );
  const [doubts, results] = [doubtButtons(), shown.table.numbers.filter(isResult)];
  const isChecked = state === "done" && !by;
  const ranks = !isChecked && results.some((one) => one.held_back);
  const task = results.length
    ? "Compare the print with what telin read. Click a name or a number to change it."
    : "telin found no result in it. If a column holds scores, give it its benchmark and metric.";
  return html(
    "section",
    { id: "question" },
    html(
      "div",
      {},
      html(
        "h2",
        {},
        "Is this what the table says?",
        isChecked && html("span", { class: "tag answered" }, "checked"),
        by && byTag(`answered by ${by}`),
      ),
      html(
        "p",
        {},
        task,
        doubts.length > 0 ? " Look first at what is orange:" : results.length > 0 && " Nothing is in doubt.",
      ),
    ),
    html(
      "div",
      { class: "endings" },
      ending("no-results", "It holds no results", "n", "Leaves all its numbers out"),
      ending("skip", "Skip", "s", "It comes again last"),
      ending("done", "Yes, next table", "y", "Stores the benchmarks and metrics as they are shown"),
    ),
    (doubts.length > 0 || ranks) &&
      html(
        "div",
        { class: "chips" },
        doubts,
        ranks &&
          html("small", {}, "“Yes” ranks the numbers that only a doubt about their benchmark or metric holds back."),
      ),
  );
}
