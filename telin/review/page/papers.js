// The papers and their tables, searched by title, name and caption.
import { tableAddress } from "./address.js";
import { article, byId, classes, counted, html, refill } from "./dom.js";
import { request } from "./server.js";

function state(table) {
  if (table.state === "done") return table.by ? `answered by ${table.by}` : "checked";
  return table.state || "not checked yet";
}

// A link to each of a paper's tables, which shows how far it has come.
export function tableChips(paper, current) {
  const chip = (table) => {
    const title = `${table.caption}\nPage ${table.page}: ${counted(table.results, "result")}, ${state(table)}`.trim();
    const kind = classes(table.state, table.by && "by", !table.results && "empty");
    const attributes = { href: tableAddress(paper.name, table.number), title, class: kind, "aria-label": table.label };
    return html(
      "a",
      { ...attributes, "aria-current": table.number === current && "page" },
      table.label.replace(/^Table (on )?/, ""),
    );
  };
  return html("nav", { class: "chips", "aria-label": "Tables" }, paper.tables.map(chip));
}

function tableLine(paper, table) {
  const about = `Page ${table.page} · ${counted(table.results, "result")}, ${table.ranked} ranked · ${state(table)}`;
  const link = html("a", { href: tableAddress(paper.name, table.number) }, table.caption || table.label);
  return html("li", {}, link, html("small", {}, about));
}

function paperSection({ paper, tables }, isSearched) {
  const first = tables.find((table) => table.results) ?? tables[0];
  const title = first ? html("a", { href: tableAddress(paper.name, first.number) }, paper.title) : paper.title;
  return html(
    "section",
    { class: "paper" },
    html(
      "div",
      {},
      html("h2", {}, title),
      html("small", {}, `${paper.name} · ${counted(paper.tables.length, "table")}`),
    ),
    isSearched
      ? html(
          "ul",
          {},
          tables.map((table) => tableLine(paper, table)),
        )
      : tableChips(paper),
  );
}

const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export async function papersPage(options) {
  const papers = await request("papers");
  const words = folded(options.get("q") ?? "").match(/[\p{L}\p{N}.]+/gu) ?? [];
  const has = (...texts) => words.every((word) => folded(texts.join(" ")).includes(word));
  const byTitle = papers
    .filter((paper) => has(paper.title, paper.name))
    .map((paper) => ({ paper, tables: paper.tables }));
  const byCaption = papers
    .filter((paper) => !has(paper.title, paper.name))
    .map((paper) => ({
      paper,
      tables: paper.tables.filter((one) => has(paper.title, paper.name, one.label, one.caption)),
    }))
    .filter(({ tables }) => tables.length);
  const found = [...byTitle, ...byCaption];
  const about = words.length
    ? `${found.length} of ${counted(papers.length, "paper")} with these words in the title or in a caption.`
    : `${counted(papers.length, "paper")}. Each number opens a table: green ones are checked, violet ones were answered by a language model, and grey ones give no result.`;
  const sections = found.map((one) => paperSection(one, words.length > 0));
  return () => refill(byId("page"), article("Papers", about, sections));
}
