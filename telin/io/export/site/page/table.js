// A table that sorts by any column.
//
// A column has a `head`, and a `key` that gives an item's value. It may have a `cell` that draws the item, a `class`,
// the direction in which it sorts `first`, and a `note` under its head. An `optional` one is left out while it is empty.

const FIRST_ROWS = 200;
const collator = new Intl.Collator(undefined, { numeric: true });
const isMissing = (value) => value === undefined || value === "";

function sortedBy(items, { column, direction }) {
  const compare = (one, other) => {
    if (isMissing(one) || isMissing(other)) return isMissing(one) - isMissing(other);
    return direction * (typeof one === "string" ? collator.compare(one, other) : one - other);
  };
  return column ? items.toSorted((one, other) => compare(column.key(one), column.key(other))) : items;
}

// The items come in their order, which is that of the column `sorted`, if any. Rows after the `most` wait for a click.
function sortableTable(id, allColumns, items, { sorted, most = Infinity, rowClass = () => false } = {}) {
  const columns = allColumns.filter((column) => !column.optional || items.some((item) => !isMissing(column.key(item))));
  let order = { column: sorted, direction: sorted?.first ?? 1 };
  const body = html("tbody");
  const drawRow = (item) =>
    html(
      "tr",
      { class: rowClass(item) },
      columns.map((column) => html("td", { class: column.class }, (column.cell ?? column.key)(item))),
    );
  const draw = (ordered) => {
    const direction = order.direction > 0 ? "ascending" : "descending";
    heads.forEach((head, index) => (head.ariaSort = columns[index] === order.column ? direction : null));
    refill(body, ordered.slice(0, most).map(drawRow));
    more.hidden = items.length <= most;
  };
  const sortBy = (column) => {
    order = { column, direction: order.column === column ? -order.direction : (column.first ?? 1) };
    draw(sortedBy(items, order));
  };
  const showAll = () => {
    const shown = most;
    most = Infinity;
    draw(sortedBy(items, order));
    body.rows[shown].querySelector("a, button")?.focus();
  };
  const heads = columns.map((column) =>
    html(
      "th",
      { class: column.class, scope: "col" },
      html("button", { click: () => sortBy(column) }, column.head),
      column.note && html("small", {}, column.note),
    ),
  );
  const more = html("button", { class: "more", click: showAll }, `Show all ${items.length.toLocaleString("en")}`);
  draw(items);
  const table = html("table", { id }, html("thead", {}, html("tr", {}, heads)), body);
  return html("div", {}, html("div", { class: "frame" }, table), more);
}
