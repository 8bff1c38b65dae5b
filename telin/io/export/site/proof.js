"use strict";
// The table that prints a score, with its cell marked.

const PIXELS_A_POINT = 1.9;

function pictured(table, entry) {
  const [width, height] = table.size;
  const frame = html(
    "div",
    { id: "print" },
    html("img", { src: table.picture, width, height, alt: table.caption || "The table" }),
  );
  frame.style.maxWidth = `${PIXELS_A_POINT * width}px`;
  if (entry.mark) {
    const mark = frame.appendChild(html("div", { id: "mark" }));
    ["left", "top", "width", "height"].forEach((side, index) => (mark.style[side] = `${100 * entry.mark[index]}%`));
  }
  return [html("a", { href: table.picture, title: "Open at full size" }, frame)];
}

function typeset(table, entry) {
  const grid = html("div", { id: "grid" });
  for (const [row, col, rows, cols, text] of table.cells) {
    const cell = grid.appendChild(
      html("span", row === entry.cell[0] && col === entry.cell[1] ? { id: "mark" } : {}, text),
    );
    cell.style.gridArea = `${row + 1} / ${col + 1} / span ${rows} / span ${cols}`;
  }
  const note = "The PDF was not at hand, so this is the table as it was read, not as it is printed.";
  return [html("p", { class: "warning" }, note), html("p", {}, table.caption), grid];
}

function drawProof(figure, entry) {
  const table = DATA.tables[entry.table];
  const printed = entry.conversion || entry.printed === entry.score ? "" : `, printed as ${entry.printed}`;
  const caption = html(
    "figcaption",
    {},
    html("h2", {}, `${entryLabel(entry)}: ${scoreLabel(entry)}${printed}`),
    entry.own ? "From " : "Quoted in ",
    table.url ? html("a", { href: table.url }, table.title) : table.title,
    ` (${table.paper}), page ${table.page}`,
    entry.ocr && html("p", { class: "warning" }, "Read by OCR: check it against the picture."),
  );
  const shown = html("div", { class: "frame" }, ...(table.picture ? pictured : typeset)(table, entry));
  figure.replaceChildren(caption, shown);
  const [mark, frame] = [byId("mark"), shown].map((element) => element?.getBoundingClientRect());
  if (mark) shown.scrollBy(mark.left - frame.left - frame.width / 2, mark.top - frame.top - frame.height / 2);
}
