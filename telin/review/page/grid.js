// What telin read: the table's numbers where they are printed, under their names and beside their models.
import { byId, classes, distinct, html, placed, present, sentence } from "./dom.js";
import { editing, fieldButton, ownBox } from "./editor.js";
import { gridLayout, printedTexts } from "./layout.js";
import { WORDS, choose, isResult, meant, shown } from "./shown.js";

// `anchor` is the number from which Shift or a drag chooses.
let [layout, elements, anchor] = [null, new Map(), null];

function chooseRange(from, to) {
  const [one, other] = [layout.spots.get(from), layout.spots.get(to)];
  const isBetween = (spot) => [0, 1].every((side) => (spot[side] - one[side]) * (spot[side] - other[side]) <= 0);
  choose(
    shown.table.numbers.filter((number) => isBetween(layout.spots.get(number))),
    to,
  );
}

function point(number, { shiftKey, ctrlKey, metaKey }) {
  editing.cancel?.();
  if (shiftKey) return chooseRange((anchor ??= shown.cursor), number);
  anchor = number;
  const others = ctrlKey || metaKey ? shown.chosen.filter((one) => one !== number) : [];
  const isLeftOut = others.length > 0 && shown.chosen.includes(number);
  choose(isLeftOut ? others : [...others, number], isLeftOut ? others[0] : number);
}

// To the nearest number on that side, so that empty places never trap the cursor.
export function step(down, right, shiftKey) {
  const from = layout.spots.get(shown.cursor);
  const offset = (number) => layout.spots.get(number).map((at, side) => at - from[side]);
  const ahead = (number) => down * offset(number)[0] + right * offset(number)[1];
  const aside = (number) => Math.abs(offset(number)[down ? 1 : 0]);
  const [next] = shown.table.numbers
    .filter((one) => ahead(one) > 0)
    .sort((one, other) => aside(one) - aside(other) || ahead(one) - ahead(other));
  if (next) point(next, { shiftKey });
}

export function markGrid() {
  const chosen = new Set(shown.chosen);
  for (const [number, element] of elements) {
    element.classList.toggle("chosen", chosen.has(number));
    element.classList.toggle("cursor", number === shown.cursor);
  }
  if (!chosen.has(anchor)) anchor = null;
}

export function revealInGrid() {
  const grid = byId("grid");
  grid.parentElement.style.scrollPadding = `${grid.tHead.offsetHeight}px 0 0 ${grid.querySelector("th").offsetWidth}px`;
  elements.get(shown.cursor)?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

// The button of a field in the cursor's column or row.
export function fieldAtCursor(field) {
  const [row, column] = layout.spots.get(shown.cursor);
  const beside = () => byId("grid").querySelector(`[data-row="${row}"] [data-field="${field}"]`);
  const above = () => byId("grid").querySelector(`[data-column="${column}"] [data-field="${field}"]`);
  return (field === "model") === shown.table.turned ? above() : beside();
}

function numberCell(number) {
  const by = distinct(present([number.by.score, number.by.standing]));
  const isChanged = isResult(number) && (number.conversion || "score" in number.by);
  const cell = html(
    "td",
    {
      class: classes(
        number.standing,
        isResult(number) && number.own && "own",
        number.best && "best",
        number.doubts.score && "doubt",
        by.length > 0 && "by",
      ),
      title:
        present([sentence(number.reason), number.doubts.score, by.map((name) => `Answered by ${name}`)]).join("\n") ||
        false,
      mousedown: (event) => event.button === 0 && point(number, event),
      mouseenter: (event) => event.buttons === 1 && anchor && !editing.cancel && chooseRange(anchor, number),
    },
    html("span", {}, number.printed),
    isChanged && ` → ${number.score}`,
    isResult(number) && layout.tagsOf(number).map((field) => html("small", {}, number[field] || `no ${WORDS[field]}`)),
  );
  elements.set(number, cell);
  return cell;
}

// It shows the last of the texts: that which is nearest to the numbers.
function picker(texts, numbers, what) {
  const click = () => {
    editing.cancel?.();
    choose(meant(numbers));
  };
  return html(
    "button",
    { class: "printed", title: [...texts, `Click to choose ${what}`].join("\n"), click },
    texts.at(-1) ?? "…",
  );
}

const title = (field) => (field === "own" ? "Own" : sentence(WORDS[field]));
const idle = (numbers) => !numbers.some(isResult) && "idle";

// `lane` is "column" or "row".
function control(field, numbers, lane) {
  const instead = layout.bySystem.includes(field) ? `by ${lane === "row" ? "column" : "row"}` : undefined;
  return field === "own" ? ownBox(meant(numbers)) : fieldButton(field, meant(numbers), `this ${lane}`, instead);
}

// What stands left of a row. Where the models are along the top, the row's printed label comes first.
function side(label, content) {
  const fields = layout.left.map((field) => placed(content(field), { letters: layout.letters[field] ?? 0 }));
  return html(
    "th",
    {},
    html("div", { class: "side" }, shown.table.turned && html("span", { class: "slot label" }, label), fields),
  );
}

function head(printed) {
  const across = (content) =>
    layout.columns.map((numbers, index) =>
      html("td", { "data-column": index, class: idle(numbers) }, content(numbers)),
    );
  const strip = (field) =>
    html(
      "tr",
      {},
      html("th", {}, title(field)),
      across((numbers) => control(field, numbers, "column")),
    );
  const titles = side(null, (field) => html("span", { class: `slot ${field}` }, title(field)));
  const heads = across((numbers) => picker(printed.above(numbers), numbers, "this column"));
  return html("thead", {}, layout.top.map(strip), html("tr", { class: "as-printed" }, titles, heads));
}

function body(printed) {
  const { rows, columns, spots } = layout;
  const bands = rows.map(([{ place }], index) => printed.between(rows[index - 1]?.[0].place[0] ?? -1, place[0]));
  const bandRow = (index) => {
    const end = bands.findIndex((band, later) => band && later > index);
    const group = picker([bands[index]], rows.slice(index, end < 0 ? undefined : end).flat(), "this group");
    return html("tr", { class: "band" }, html("th", {}, group), html("td", { colspan: columns.length }));
  };
  const row = (numbers, index) => {
    const fields = side(picker(printed.beside(numbers), numbers, "this row"), (field) =>
      control(field, numbers, "row"),
    );
    const at = new Map(numbers.map((number) => [spots.get(number)[1], number]));
    const cells = columns.map((_, column) => (at.has(column) ? numberCell(at.get(column)) : html("td")));
    return [bands[index] && bandRow(index), html("tr", { "data-row": index, class: idle(numbers) }, fields, cells)];
  };
  return html("tbody", {}, rows.flatMap(row));
}

export function gridTable() {
  [layout, elements, anchor] = [gridLayout(), new Map(), null];
  const printed = printedTexts();
  return html("table", { id: "grid" }, head(printed), body(printed));
}
