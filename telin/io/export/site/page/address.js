// The address is #PAGE/ENTRY?OPTIONS. Names change as papers are added, so a page and an entry are each named twice:
// in words, and by the key of a printed number. Either finds it again.

const BY_KEY = new Map(RESULTS.map((result) => [result.key, result]));
const BY_ID = new Map([...BOARDS, ...MODELS, ...PAPERS].map((one) => [one.id, one]));

function readAddress() {
  const [path, query] = location.hash.slice(1).split(/\?(.*)/);
  // Unlike decodeURIComponent, this reads a link that was cut short.
  const [page, entry = ""] = new URLSearchParams(`path=${path}`).get("path").split("/");
  return { page, entry, options: new URLSearchParams(query) };
}

function addressText({ page = "", entry = "", options = {} }) {
  const query = new URLSearchParams(options).toString().replaceAll("%7E", "~");
  return `#${encodeURI(page)}${entry && `/${encodeURI(entry)}`}${query && `?${query}`}`;
}

const amendAddress = (parts) => history.replaceState(history.state, "", addressText({ ...readAddress(), ...parts }));

// An option may have several values, and with none it leaves the address.
function setOption(name, ...values) {
  const { options } = readAddress();
  options.delete(name);
  for (const value of present(values)) options.append(name, value);
  amendAddress({ options });
}

const pageName = (one) => `${one.id}~${one.anchor}`;
const linkTo = (one, text) => html("a", { href: addressText({ page: pageName(one) }), title: one.title }, text);

function entryWords(result) {
  const words =
    entryLabel(result)
      .normalize("NFKC")
      .toLowerCase()
      .match(/[\p{L}\p{N}.]+/gu) ?? [];
  return `${words.join("-")}_${result.score}`;
}

const entryName = (result) => `${entryWords(result)}_${result.key}`;

// The board, model or paper that a page's name stands for. Ids that differ only in their count may have changed places.
function addressed(name) {
  const [id, key] = name.split("~");
  const anchored = BY_KEY.get(key)?.[id.match(/^(model|paper):/)?.[1] ?? "board"];
  const named = BY_ID.get(id);
  const stem = (one) => one.id.replace(/_\d+$/, "");
  return anchored && (!named || stem(named) === stem(anchored)) ? anchored : named;
}

// The result that an entry's name stands for: that very number, or else the same model's same score among `results`.
function addressedResult(name, results) {
  const [, words, key] = name.match(/^(.*)_([^_]*)$/) ?? [];
  return (
    results.find((result) => result.key === key) ??
    results.find((result) => entryWords(result) === words) ??
    BY_KEY.get(key)
  );
}
