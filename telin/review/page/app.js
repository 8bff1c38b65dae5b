// Draws the page that the address names, and hands out the keys.
import { addressOf, keepScroll, readAddress, restoreScroll, setOption, tableAddress } from "./address.js";
import { boardPage, boardsPage } from "./boards.js";
import { article, byId, html, refill } from "./dom.js";
import { tableKey } from "./keys.js";
import { papersPage } from "./papers.js";
import { busy, request } from "./server.js";
import { answersPage, pages, say, showUndo, undo } from "./steps.js";
import { tablePage } from "./table.js";

const PAUSE_MS = 150;

const notice =
  (title, ...text) =>
  () =>
    refill(byId("page"), article(title, text));
const browse = () => [" All tables are listed under ", html("a", { href: addressOf("papers") }, "Papers"), "."];

async function nextPage() {
  const { paper, number } = await request("next");
  if (!paper) return notice("Every table has been checked", "No table is left in the queue.", ...browse());
  if (readAddress().page === "next") history.replaceState(null, "", tableAddress(paper, number));
  return tablePage(new URLSearchParams({ paper, number }));
}

// Each fetches what it needs and gives a function that draws it. That may give another, for a place that is new.
const PAGES = {
  next: nextPage,
  table: tablePage,
  papers: papersPage,
  boards: boardsPage,
  board: boardPage,
  answers: answersPage,
};
const searchedPage = () => (readAddress().page.startsWith("board") ? "boards" : "papers");
let latest = 0;
let scrolling;

async function draw() {
  const turn = ++latest;
  const { page, options } = readAddress();
  const fetched = Object.hasOwn(PAGES, page)
    ? PAGES[page](options)
    : Promise.reject(new Error("There is no such page."));
  const show = await fetched.catch((error) => notice("This cannot be shown", error.message));
  if (turn !== latest) return;
  const arrive = show();
  if (!restoreScroll()) arrive?.();
  for (const link of document.querySelectorAll("[data-pages]")) {
    link.toggleAttribute("aria-current", link.dataset.pages.split(" ").includes(page));
  }
  const search = byId("search");
  search.placeholder =
    searchedPage() === "boards" ? "Search boards by name, model or paper" : "Search papers and captions";
  if (document.activeElement !== search) search.value = options.get("q") ?? "";
  showUndo();
}

pages.show = (address) => {
  keepScroll();
  if (address && address !== location.hash) history.pushState(null, "", address);
  return busy(draw);
};

addEventListener("hashchange", () => {
  clearTimeout(scrolling);
  say("");
  busy(draw);
});
// A browser limits how often the history may be written, so that waits for a pause, or for the click that leaves.
function scrolled() {
  clearTimeout(scrolling);
  scrolling = setTimeout(keepScroll, PAUSE_MS);
}
addEventListener("scroll", scrolled, true);
addEventListener("click", (event) => event.target.closest("a") && keepScroll(), true);

byId("search").addEventListener("input", ({ target }) => {
  if (readAddress().page !== searchedPage()) history.pushState(null, "", addressOf(searchedPage()));
  setOption("q", target.value);
  history.replaceState(null, "");
  say("");
  busy(draw);
});
byId("undo").addEventListener("click", (event) => event.detail < 2 && undo());

addEventListener("keydown", (event) => {
  if (event.key === "Escape" && event.target === byId("search")) event.target.blur();
  const isHeld = event.repeat && !event.key.startsWith("Arrow");
  const isTyping = event.target.closest("input:not([type=checkbox]), select, dialog");
  if (isTyping || isHeld || event.ctrlKey || event.metaKey || event.altKey) return;
  const anywhere = { u: undo, "/": () => byId("search").select() };
  const act = anywhere[event.key] ?? (byId("table") && tableKey(event));
  if (!act) return;
  event.preventDefault();
  act();
});

busy(draw);
