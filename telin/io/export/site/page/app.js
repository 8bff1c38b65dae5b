// Draws the page that the address names, and goes to its entry.
//
// A page has a `title` and its `content`. It may have the `results` that its entries are among, and the `first` of them,
// whose table a wide window shows unasked.

const PAGES = new Map([
  ["", () => listPage("Leaderboards", "boards", BOARDS, "board")],
  ["@models", () => listPage("Models", "models", MODELS, "model")],
  ["@papers", () => listPage("Papers", "papers", PAPERS, "paper")],
  ["@matrix", matrixPage],
]);

const pageOf = (one) => (one.entries ? boardPage : one.models ? paperPage : modelPage)(one);

// A bare number is a place on a board.
function linkedResult(name, results, board) {
  const result = /^\d+$/.test(name) ? board?.entries[name - 1] : addressedResult(name, results);
  return board && result?.board === board ? result.entry : result;
}

function lostEntry(name, result) {
  const [, model, score] = name.match(/^(.*)_(.*)_/) ?? [];
  const lost = `The entry in this link${score ? `, “${model}” with ${score},` : ""} is no longer here. `;
  const page = result?.board ?? result?.paper;
  const moved =
    page && html("a", { href: addressText({ page: pageName(page), entry: entryName(result) }) }, "See where it is now");
  return notice(lost, moved);
}

function goToEntry(name, page, board) {
  const result = linkedResult(name, page.results ?? [], board);
  const button = buttonOf(result);
  if (!button) {
    showProof();
    byId("page").prepend(lostEntry(name, result));
    return;
  }
  button.closest("details")?.setAttribute("open", "");
  button.click();
  button.scrollIntoView({ block: "center", inline: "nearest" });
  button.focus({ preventScroll: true });
}

function drawPage() {
  const { page: name, entry, options } = readAddress();
  const query = name ? "" : (options.get("q") ?? "");
  const one = addressed(name);
  const page = query.trim() ? hitsPage(query) : one ? pageOf(one) : (PAGES.get(name) ?? missingPage)(name);
  const renamed = one && name.split("~")[0] !== one.id;
  if (byId("search").value !== query) byId("search").value = query;
  for (const link of byId("pages").children) link.ariaCurrent = link.hash.slice(1) === name && !query ? "page" : null;
  document.title = page.title;
  refill(byId("page"), renamed && notice("This page had another name when the link was made."), page.content);
  if (one) amendAddress({ page: pageName(one) });
  if (entry && (one || PAGES.has(name))) goToEntry(entry, page, one?.entries && one);
  else showProof(NARROW.matches ? undefined : page.first);
}

// The browser itself scrolls back to where a page was left. Only a page that was seen has a state.
function route() {
  if (!history.state) scrollTo(0, 0);
  history.replaceState({ seen: true }, "");
  drawPage();
}

addEventListener("popstate", () => {
  byId("page").focus({ preventScroll: true });
  route();
});
byId("search").addEventListener("input", ({ target }) => {
  const { page, options } = readAddress();
  const address = addressText({ options: target.value ? { q: target.value } : {} });
  history[!page && options.has("q") ? "replaceState" : "pushState"](null, "", address);
  route();
});
byId("search").addEventListener("keydown", (event) => {
  if (event.key === "Enter") document.querySelector(".first tbody a")?.click();
});
route();
