// The leaderboards view.
import { byId, element, request } from "./dom.js";

export async function showBoards(open) {
  const query = byId("search").value;
  const { matching, boards } = await (await request("boards", { query })).json();
  if (query !== byId("search").value) return;
  const more = matching > boards.length ? `; the ${boards.length} largest are shown` : "";
  byId("matching").textContent = `${matching} leaderboard${matching === 1 ? "" : "s"}${more}. A score opens its cell.`;
  byId("board-list").replaceChildren(...boards.flatMap((entries) => drawBoard(entries, open)));
}

function drawBoard(entries, open) {
  const { task, dataset, metric } = entries[0];
  const hasSettings = entries.some((entry) => entry.setting);
  const table = element("table");
  for (const entry of entries) {
    const score = element("td");
    score.append(Object.assign(element("button", entry.score), { onclick: () => open(entry) }));
    if (entry.conversion) score.append(" ", element("small", `(${entry.conversion})`));
    const line = element("tr", "", entry.own ? "own" : "");
    const source = entry.own ? entry.paper : `quoted in ${entry.paper}`;
    line.append(element("td", entry.rank), score, element("td", entry.model));
    if (hasSettings) line.append(element("td", entry.setting));
    line.append(element("td", source));
    table.append(line);
  }
  return [element("h2", [task, dataset, metric].filter(Boolean).join(" / ")), table];
}
