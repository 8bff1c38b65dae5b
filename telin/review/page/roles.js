// For a table that was read the wrong way round: what its heads and labels are, and names in its caption.
import { dialog, html, options, refill } from "./dom.js";
import { actionOn, shown } from "./shown.js";
import { attempt, store } from "./steps.js";

const TYPES = { dataset: "benchmarks", metric: "metrics", model: "models", task: "tasks", other: "none of these" };

export function rolesDialog() {
  const refusal = html("p", { class: "refusal", role: "alert" });
  const types = (chosen) =>
    html(
      "select",
      { name: "type" },
      Object.entries(TYPES).map(([value, text]) => html("option", { value, selected: value === chosen }, text)),
    );
  const form = (kind, fields, ...children) => {
    const submit = (event) => {
      event.preventDefault();
      const action = actionOn([], kind, { ...fields, ...Object.fromEntries(new FormData(event.target)) });
      attempt(() =>
        store([action]).then(
          () => box.close(),
          (error) => refill(refusal, error.message),
        ),
      );
    };
    return html("form", { class: "role", submit }, children, html("button", {}, "Save"));
  };
  const header = ({ place, type, labels }) => {
    const texts = html("span", {}, html("small", {}, `${place}s`), labels.map((label) => label[2]).join(", "));
    return form("type", { row: labels[0][0], col: labels[0][1] }, texts, types(type || "other"));
  };
  const words = shown.table.caption.split(/[\s,;:()]+/).map((word) => word.replace(/\.$/, ""));
  const name = html("input", {
    name: "text",
    list: "caption-words",
    "aria-label": "A name in the caption",
    placeholder: "A name, as the caption has it",
    autocomplete: "off",
  });
  const box = dialog(
    "What do the heads and labels hold?",
    html(
      "p",
      {},
      "telin then reads the whole table anew, and takes these names for the same in other tables, unless that would cost them a result.",
    ),
    shown.table.headers.map(header),
    form("entity", {}, name, html("datalist", { id: "caption-words" }, options(words)), types("dataset")),
    refusal,
  );
}
