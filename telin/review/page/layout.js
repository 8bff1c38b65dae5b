// Where things go in the grid: the numbers, the fields that name them, and the table's own words.
import { grouped } from "./dom.js";
import { acrossKey, downKey, isResult, shown, valuesOf } from "./shown.js";

const MEASURES = ["dataset", "metric", "setting"];
// The letters that the fields beside a row have room for before they wrap: each at least, and all together.
// Beside few columns there is more.
const ROOM = { least: 7, all: 30, spare: 70, column: 8 };

function lanes(keyOf) {
  const inOrder = ([one], [other]) => one.localeCompare(other, "en", { numeric: true });
  return [...grouped(shown.table.numbers, keyOf)].sort(inOrder).map(([, numbers]) => numbers);
}

function widths(rows, columns, fields) {
  const room = Math.max(ROOM.all, ROOM.spare - ROOM.column * columns.length);
  const longest = (field) => Math.max(ROOM.least, ...rows.map((numbers) => valuesOf(numbers, field)[0].length));
  const needed = fields.filter((field) => field !== "own").map((field) => [field, Math.min(room, longest(field))]);
  const share = Math.min(1, room / needed.reduce((sum, [, letters]) => sum + letters, 0));
  return Object.fromEntries(needed.map(([field, letters]) => [field, Math.max(ROOM.least, share * letters)]));
}

// A name that changes from model to model, as settings often do, is shown beside the models too (`bySystem`).
// One that follows neither columns nor rows is shown under its numbers (`tagsOf`).
export function gridLayout() {
  const { turned } = shown.table;
  const [columns, rows] = [lanes(acrossKey), lanes(downKey)];
  const spots = new Map(rows.flatMap((numbers, row) => numbers.map((number) => [number, [row]])));
  columns.forEach((numbers, column) => numbers.forEach((number) => spots.get(number).push(column)));

  const [measurements, systems] = turned ? [rows, columns] : [columns, rows];
  const differing = (some, field) => some.filter((lane) => lane.some(isResult) && valuesOf(lane, field).length > 1);
  const varying = MEASURES.filter((field) => differing(measurements, field).length);
  const bySystem = varying.filter((field) => !differing(systems, field).length);
  const tagged = [...varying.filter((field) => !bySystem.includes(field)), "model"].map((field) => ({
    field,
    numbers: new Set(differing(field === "model" ? systems : measurements, field).flat()),
  }));
  const tagsOf = (number) => tagged.filter(({ numbers }) => numbers.has(number)).map(({ field }) => field);

  const ofSystems = ["model", "own", ...bySystem];
  const [top, left] = turned ? [ofSystems, MEASURES] : [MEASURES, ofSystems];
  return { columns, rows, spots, top, left, bySystem, tagsOf, letters: widths(rows, columns, left) };
}

// The table's own words around its numbers.
export function printedTexts() {
  const { cells, numbers } = shown.table;
  const taken = new Set(numbers.map(({ place }) => place.slice(0, 2).join()));
  const texts = cells
    .filter(([row, col]) => !taken.has(`${row},${col}`))
    .filter((cell) => /[\p{L}\p{N}]/u.test(cell[4]));
  const numberRows = new Set(numbers.map(({ place }) => place[0]));
  const [firstRow, firstCol] = [0, 1].map((side) => Math.min(...numbers.map(({ place }) => place[side])));
  const said = (some) => some.map((cell) => cell[4]);
  const isAlone = (row) => !numberRows.has(row) && cells.filter((cell) => cell[0] === row).length === 1;
  const isBand = ([row, col]) =>
    !numberRows.has(row) && (row > firstRow || (row > 0 && col < firstCol && isAlone(row)));
  return {
    above: ([{ place }]) =>
      said(
        texts.filter(
          (cell) => cell[0] < firstRow && !isBand(cell) && cell[1] <= place[1] && place[1] < cell[1] + cell[3],
        ),
      ),
    beside: ([{ place }]) =>
      said(texts.filter(([row, col, span]) => col < place[1] && row <= place[0] && place[0] < row + span)),
    between: (after, before) =>
      said(texts.filter((cell) => isBand(cell) && after < cell[0] && cell[0] < before)).join(" · "),
  };
}
