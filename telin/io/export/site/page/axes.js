// An axis has the range that holds some values, a value's share of that range, and at most so many ticks: pairs of a
// value and its text.

const MONTH = 2629.8e6;

// `least` is the margin about a single value.
function spanning(values, least, scale = (value) => value) {
  const [smallest, largest] = [Math.min(...values), Math.max(...values)].map(scale);
  const margin = (largest - smallest) * 0.09 || least;
  const [low, high] = [smallest - margin, largest + margin];
  return { low, high, share: (value) => (scale(value) - low) / (high - low) };
}

function roundValues(low, high, most) {
  const rough = (high - low) / most;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let count = Math.ceil(low / step); count * step <= high; count++) values.push(+(count * step).toPrecision(12));
  return values;
}

function scoreAxis(scores, most) {
  const { low, high, share } = spanning(scores, Math.abs(scores[0]) * 0.05 || 1);
  return { share, ticks: roundValues(low, high, most).map((score) => [score, String(score)]) };
}

function timeAxis(times, most) {
  const { low, high, share } = spanning(times, 3 * MONTH);
  const step = [1, 3, 6, 12, 24, 60, 120].find((months) => (high - low) / MONTH / months <= most) ?? 240;
  const firstYear = new Date(low).getUTCFullYear();
  const ticks = [];
  for (let month = 0, time; (time = Date.UTC(firstYear, month)) <= high; month += step) {
    if (time >= low) ticks.push([time, new Date(time).toISOString().slice(0, step < 12 ? 7 : 4)]);
  }
  return { share, ticks };
}

// It is logarithmic. `units` name the powers of a thousand.
function costAxis(costs, most, units) {
  const { low, high, share } = spanning(costs, 0.5, Math.log10);
  const powers = Array.from({ length: Math.ceil(high) + 1 }, (_, power) => 10 ** power);
  const within = (factors) =>
    powers
      .flatMap((power) => factors.map((factor) => factor * power))
      .filter((cost) => Math.abs(share(cost) - 0.5) <= 0.5);
  const round = [[1, 2, 5], [1, 3], [1]].map(within).find((values) => values.length <= most + 1) ?? within([1]);
  const text = (cost) => {
    const thousands = Math.max(0, Math.min(Math.floor(Math.log10(cost) / 3), units.length - 1));
    return `${+(cost / 1000 ** thousands).toPrecision(6)}${units[thousands]}`;
  };
  const values = round.length > 1 ? round : roundValues(10 ** low, 10 ** high, most - 1);
  return { share, ticks: values.map((cost) => [cost, text(cost)]) };
}
