// The address is #PAGE?OPTIONS, and holds the place. How far things are scrolled is kept with its entry in the history.

export function readAddress() {
  const [page, query] = location.hash.slice(1).split(/\?(.*)/);
  return { page: page || "next", options: new URLSearchParams(query) };
}

export function addressOf(page, options = {}) {
  const query = new URLSearchParams(options).toString().replaceAll("%2C", ",");
  return `#${page}${query && `?${query}`}`;
}

export const tableAddress = (paper, number, at) => addressOf("table", { paper, number, ...(at && { at }) });
export const boardAddress = ([task, dataset, metric]) => addressOf("board", { task, dataset, metric });

// An option may have several values, and with none it leaves the address.
export function setOption(name, ...values) {
  const { page, options } = readAddress();
  options.delete(name);
  for (const value of values.filter(Boolean)) options.append(name, value);
  history.replaceState(history.state, "", addressOf(page, options));
}

const scrollers = () => [...document.querySelectorAll("#page, #page .frame")];

export function keepScroll() {
  history.replaceState({ scrolled: scrollers().map((one) => [one.scrollLeft, one.scrollTop]) }, "");
}

// False where this place has not been seen before.
export function restoreScroll() {
  const scrolled = history.state?.scrolled;
  scrollers().forEach((one, index) => one.scrollTo(...(scrolled?.[index] ?? [0, 0])));
  return Boolean(scrolled);
}
