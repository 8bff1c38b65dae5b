// A table as it is printed, with one cell marked. It zooms, and the cell's heads stay in view as it scrolls.

// In pixels a point. A table that would fit its frame only below `legible` starts at `readable`, and scrolls.
// The mark takes at most `widestMark` of the frame, to leave room for its labels.
const ZOOM = { legible: 0.95, readable: 1.2, usual: 1.9, most: 4, step: 1.3, widestMark: 0.35 };

// The style sheet places the element by these shares of the picture.
function placed(element, shares) {
  for (const [name, share] of Object.entries(shares)) element.style.setProperty(`--${name}`, share);
  return element;
}

// The strips of the picture that hold the column's heads and the row's labels, and the corner in which they cross.
function frozenHeads({ table, heads, labels }) {
  const strip = (kind, [top, bottom], [left, right]) => {
    const element = html("div", { class: `strip ${kind}` }, html("img", { src: table.picture, alt: "" }));
    return placed(element, { left, top, width: right - left, height: bottom - top });
  };
  return [
    labels && strip("labels", table.body, labels),
    heads && strip("heads", heads, [0, 1]),
    heads && labels && strip("heads labels", heads, labels),
  ];
}

function pictured(result) {
  const { picture, size, caption } = result.table;
  const [left, top, width, height] = result.mark ?? [];
  const print = html(
    "div",
    { id: "print" },
    html("img", { src: picture, alt: caption || "The table" }),
    result.mark && placed(html("div", { id: "mark" }), { left, top, width, height }),
    frozenHeads(result),
  );
  return placed(print, { across: size[0], down: size[1], marked: width ?? 0 });
}

function typeset({ table, cell: marked }) {
  const grid = html("div", { id: "grid" });
  for (const [row, col, rows, cols, text] of table.cells) {
    const id = row === marked[0] && col === marked[1] && "mark";
    const cell = html("span", { id, class: present([!row && "heads", !col && "labels"]).join(" ") }, text);
    grid.appendChild(cell).style.gridArea = `${row + 1} / ${col + 1} / span ${rows} / span ${cols}`;
  }
  const note = "The PDF was not at hand, so this is the table as it was read, not as it is printed.";
  return [html("p", { class: "warning" }, note), html("p", {}, table.caption), grid];
}

// In the middle of what the frozen heads leave free.
function centreMark(frame) {
  const mark = byId("mark")?.getBoundingClientRect();
  if (!mark) return;
  const { left, top } = frame.getBoundingClientRect();
  const across = frame.clientWidth + (frame.querySelector(".labels")?.offsetWidth ?? 0);
  const down = frame.clientHeight + (frame.querySelector(".heads")?.offsetHeight ?? 0);
  frame.scrollBy(mark.left + (mark.width - across) / 2 - left, mark.top + (mark.height - down) / 2 - top);
}

// `steps` are counted from the present zoom; with none it is the one to start with.
function zoomPrint(steps) {
  const [frame, print] = [byId("printed"), byId("print")];
  if (print) {
    const [across, marked, now] = ["--across", "--marked", "--zoom"].map((name) => print.style.getPropertyValue(name));
    const fit = Math.min(frame.clientWidth / across, ZOOM.usual);
    const most = Math.min(ZOOM.most, (ZOOM.widestMark * frame.clientWidth) / (marked * across));
    const first = fit < ZOOM.legible ? ZOOM.readable : fit;
    const zoom = steps ? now * ZOOM.step ** steps : first;
    placed(print, { zoom: Math.max(Math.min(zoom, most), fit) });
  }
  centreMark(frame);
}

// A line shows where the frozen heads hide a part of the table.
function printedTable(result) {
  const scroll = ({ target }) => {
    target.classList.toggle("down", target.scrollTop > 0);
    target.classList.toggle("across", target.scrollLeft > 0);
  };
  const shown = (result.table.picture ? pictured : typeset)(result);
  return html("div", { id: "printed", class: "frame", tabindex: 0, scroll }, shown);
}

const zoomButtons = (result) =>
  result.table.picture && [
    html("button", { "aria-label": "Zoom out", click: () => zoomPrint(-1) }, "−"),
    html("button", { "aria-label": "Zoom in", click: () => zoomPrint(1) }, "+"),
  ];
