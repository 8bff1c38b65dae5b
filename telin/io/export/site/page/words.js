// Names as words and numbers, and which names a query finds.

const isNumber = (word) => /^\d/.test(word);

// A version's "v" and a year's century are no part of a number: "WMT 2014" is "WMT14".
function wordsOf(text) {
  const plain = text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const words = plain.replace(/v(?=\d)/g, " ").match(/\d+(?:\.\d+)*|\p{L}+|\+/gu) ?? [];
  return words.map((word) => word.replace(/^20(?=[0-3]\d$)/, ""));
}

// No word of a query is sought across two names.
const searchable = (names) =>
  present(names)
    .map((name) => ` ${wordsOf(name).join(" ")} `)
    .join("|");

// Letters may be spaced in any way, and a number is whole: CIFAR-10 is not in CIFAR-100.
function wordPattern(words, { inside = false, whole = false } = {}) {
  const part = (word) => (isNumber(word) ? `(?<= )${word.replaceAll(".", "\\.")}(?= )` : `[${[...word].join("] ?[")}]`);
  const letters = words.map(part).join(" ?");
  return new RegExp(whole ? `(^|\\|) ${letters} (\\||$)` : inside ? letters : ` ${letters}`, "u");
}

const termsOf = (query) =>
  query
    .split(/\s+/)
    .map(wordsOf)
    .filter((words) => words.length);

// Gives a function that tells whether a `searchable` text holds any of the query.
function touchOf(query) {
  const patterns = termsOf(query).map((words) => wordPattern(words, { inside: true }));
  return (text) => patterns.some((pattern) => pattern.test(text));
}

// Gives a function that tells how well a `searchable` text fits the query; 0 is not at all.
function fitOf(query) {
  const terms = termsOf(query);
  if (!terms.length) return () => 0;
  const levels = [
    terms.map((words) => wordPattern(words, { inside: true })),
    terms.map((words) => wordPattern(words)),
    [wordPattern(terms.flat())],
    [wordPattern(terms.flat(), { whole: true })],
  ];
  return (text) => {
    const missed = levels.findIndex((patterns) => !patterns.every((pattern) => pattern.test(text)));
    return missed < 0 ? levels.length : missed;
  };
}
