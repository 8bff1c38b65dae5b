// The table on show: its print, its grid, and the cursor that moves over both.
import { byId, element, request } from "./dom.js";

export const shown = { table: null, cell: null, part: 0 };
const elements = new Map();

export const currentNumber = () => shown.cell?.numbers[shown.part];

export async function showTable(table, at = null) {
  const isOther = table.paper !== shown.table?.paper || table.number !== shown.table?.number;
  const place = at ?? (isOther ? null : shown.cell);
  const part = isOther || at ? 0 : shown.part;
  shown.table = table;
  byId("title").textContent = `${table.paper}, table ${table.number}, page ${table.page}: ${table.title}`;
  byId("why").textContent = table.why;
  byId("caption").textContent = table.caption;
  drawGrid(table.cells);
  const kept = place && table.cells.find((cell) => cell.row === place.row && cell.col === place.col);
  const first = table.cells.find((cell) => cell.numbers.some((number) => number.result?.best));
  moveTo(kept || first || table.cells.find((cell) => cell.numbers.length) || table.cells[0], part);
  if (isOther) await showPicture(table);
}

function drawGrid(cells) {
  const rows = Math.max(...cells.map((cell) => cell.row + cell.rowSpan));
  const columns = Math.max(...cells.map((cell) => cell.col + cell.colSpan));
  elements.clear();
  const lines = [];
  for (let row = 0; row < rows; row++) {
    const line = element("tr");
    for (let col = 0; col < columns; col++) {
      const cell = cells.find((one) => covers(one, row, col));
      if (!cell) line.append(element("td"));
      else if (cell.row === row && cell.col === col) line.append(drawCell(cell));
    }
    lines.push(line);
  }
  byId("grid").replaceChildren(...lines);
}

function drawCell(cell) {
  const results = cell.numbers.map((number) => number.result).filter(Boolean);
  const classes = [
    cell.header && (cell.header.type || "untyped"),
    cell.header?.confirmed && "confirmed",
    cell.bold && "bold",
    results.some((result) => result.own) && "own",
    results.some((result) => result.best) && "best",
    cell.numbers.length && !results.length && "rejected",
  ];
  const drawn = element("td", cell.text, classes.filter(Boolean).join(" "));
  Object.assign(drawn, { rowSpan: cell.rowSpan, colSpan: cell.colSpan, onclick: () => moveTo(cell) });
  elements.set(cell, drawn);
  return drawn;
}

function covers(cell, row, col) {
  return cell.row <= row && row < cell.row + cell.rowSpan && cell.col <= col && col < cell.col + cell.colSpan;
}

// To the nearest cell on that side, so that empty places and spans never trap the cursor.
export function step(down, right) {
  const from = shown.cell;
  const ahead = (cell) => down * (cell.row - from.row) + right * (cell.col - from.col);
  const gap = (start, length, at) => Math.max(start - at, at - (start + length - 1), 0);
  const aside = (cell) => (down ? gap(cell.col, cell.colSpan, from.col) : gap(cell.row, cell.rowSpan, from.row));
  const cells = shown.table.cells.filter((cell) => ahead(cell) > 0);
  cells.sort((one, other) => aside(one) - aside(other) || ahead(one) - ahead(other));
  if (cells.length) moveTo(cells[0]);
}

export function moveTo(cell, part = 0) {
  elements.get(shown.cell)?.classList.remove("cursor");
  Object.assign(shown, { cell, part: part % Math.max(cell.numbers.length, 1) });
  elements.get(cell).classList.add("cursor");
  elements.get(cell).scrollIntoView({ block: "nearest", inline: "nearest" });
  byId("detail").textContent = detail(cell, currentNumber());
  const mark = byId("mark");
  mark.hidden = !cell.box;
  if (cell.box) {
    ["left", "top", "width", "height"].forEach((side, index) => (mark.style[side] = `${100 * cell.box[index]}%`));
    mark.scrollIntoView({ block: "nearest" });
  }
}

function detail(cell, number) {
  if (cell.header) {
    const type = cell.header.type || "no type";
    return `A ${cell.header.role}: ${type}${cell.header.confirmed ? ", confirmed" : ""}.`;
  }
  if (!number) return "";
  const result = number.result;
  if (!result) return `No result: ${number.reason}.`;
  const board = [result.task, result.dataset, result.metric].map((name) => name || "?").join(" / ");
  const whose = result.own ? "the paper's own" : "quoted";
  const standing = result.best ? "In best.csv." : number.reason && `${result.ranked ? "Not in best.csv" : "Not ranked"}: ${number.reason}.`;
  const score = result.conversion ? `${result.score} (${result.conversion})` : result.score;
  const system = result.setting ? `${result.model}, ${result.setting}` : result.model;
  return `${board}: ${score}\n${system}, ${whose}, confidence ${result.confidence.toFixed(2)}\n${standing}`;
}

async function showPicture(table) {
  const picture = byId("picture");
  URL.revokeObjectURL(picture.src);
  let failure = "";
  try {
    const response = await request("picture", { paper: table.paper, table: table.number });
    picture.src = URL.createObjectURL(await response.blob());
    await picture.decode();
  } catch (error) {
    failure = error.message;
  }
  byId("print").hidden = Boolean(failure);
  Object.assign(byId("no-picture"), { hidden: !failure, textContent: failure });
  byId("mark").scrollIntoView({ block: "nearest" });
}
