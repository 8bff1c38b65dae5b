// The table on show, and those of its numbers that are chosen. An answer is always about the chosen ones.
import { distinct } from "./dom.js";

export const shown = { table: null, cursor: null, chosen: [], listeners: [] };

export const WORDS = {
  task: "task",
  dataset: "benchmark",
  metric: "metric",
  setting: "setting",
  model: "model",
  score: "score",
};

export const isResult = (number) => number.standing !== "rejected";
export const acrossKey = ({ place: [, col, part] }) => (shown.table.turned ? `${col}` : `${col},${part}`);
export const downKey = ({ place: [row, , part] }) => (shown.table.turned ? `${row},${part}` : `${row}`);

// The numbers of one measurement, and those of one model, wherever the table's row groups fall.
const sharing = (keyOf, number) => shown.table.numbers.filter((other) => keyOf(other) === keyOf(number));
export const measurementOf = (number) => sharing(shown.table.turned ? downKey : acrossKey, number);
export const systemOf = (number) => sharing(shown.table.turned ? acrossKey : downKey, number);

// Those that speak for a column or a row: not the sizes and changes between its scores.
export const telling = (numbers) => (numbers.some(isResult) ? numbers.filter(isResult) : numbers);

// Those that its answer is about. One that was taken out goes along, to be right if it is restored.
export const meant = (numbers) =>
  numbers.some(isResult) ? numbers.filter((one) => isResult(one) || one.taken_out) : numbers;

export const valuesOf = (numbers, field) => distinct(telling(numbers).map((number) => number[field]));

export function choose(numbers, cursor = numbers.includes(shown.cursor) ? shown.cursor : numbers[0]) {
  Object.assign(shown, { chosen: numbers, cursor });
  for (const listener of shown.listeners) listener();
}

export function actionOn(numbers, kind, fields = {}) {
  return {
    kind,
    paper: shown.table.paper,
    table: shown.table.number,
    cells: numbers.map((one) => one.place),
    ...fields,
  };
}
