// The checkpoints of a pair of releases, and the grid of one kind of file on every pair.
(function () {
  "use strict";

  const { bind, counted, describe, element, load, message, transfers } = window.canitorch;
  const NOT_RUN = { look: "not-run", words: "was not run", message: "" };
  const NOT_SAVED = { look: "absent", words: "cannot be saved there", message: "" };
  let drawn;

  function rowOf(data, { kind, load: mode }, saver) {
    const row = data.rows[data.kinds[kind][saver]];
    if (!row) return data.releases.map(() => (saver in data.kinds[kind] ? NOT_RUN : NOT_SAVED));
    return row.map((at) => data.outcomes[at]).map((each) => (each && mode ? each.default : each) ?? NOT_RUN);
  }

  function drawGrid({ releases }, rows) {
    const cell = (saver) => (outcome, at) => {
      const title = `Saved on ${saver}, loaded on ${releases[at]}: ${outcome.words}\n${outcome.message}`.trim();
      return element("span", { className: `chip ${outcome.look}`, title });
    };
    const grid = document.getElementById("grid");
    grid.style.setProperty("--n", releases.length);
    grid.replaceChildren(
      element("b", { className: "corner" }, "loaded on →\nsaved on ↓"),
      ...releases.map((torch) => element("b", { className: "loader" }, torch)),
      ...rows.flatMap(([saver, row]) => [element("b", {}, saver), ...row.map(cell(saver))]),
    );
  }

  // Savers whose files end alike on the same releases are one entry.
  function drawList({ releases, known }, rows) {
    const keyOf = (each) => JSON.stringify([each.look, each.words, each.look === "warns" ? "" : each.message]);
    const parts = rows.flatMap(([saver, row]) =>
      [...Map.groupBy(row.keys(), (at) => keyOf(row[at]))].map(([key, places]) => ({ saver, key, places, outcome: row[places.at(-1)] })),
    );
    const blocks = [...Map.groupBy(parts, ({ key, places }) => `${key} ${places}`).values()];
    const item = (alike) => {
      const [{ outcome, places }, saved] = [alike[0], describe(alike.map((each) => each.saver), known)];
      const where = outcome === NOT_SAVED ? saved : `Saved on ${saved}, loaded on ${describe(places.map((at) => releases[at]), known)}`;
      const chip = element("span", { className: `chip ${outcome.look}` }, outcome.words);
      return element("li", {}, element("p", {}, chip, ` ${where}`), outcome.look !== "warns" && outcome.message && message(outcome.message));
    };
    document.querySelector("#blocks ul").replaceChildren(...blocks.map(item));
  }

  function markPair({ savers, releases }, { from, to }) {
    const [row, column] = [savers.indexOf(from), releases.indexOf(to)];
    const cell = Math.min(row, column) >= 0 && document.querySelectorAll("#grid .chip")[row * releases.length + column];
    const frame = document.querySelector(".grid-frame");
    document.querySelector("#grid .mine")?.classList.remove("mine");
    if (!cell) return;
    cell.classList.add("mine");
    frame.scrollTo(cell.offsetLeft - frame.clientWidth / 2, cell.offsetTop - frame.clientHeight / 2);
  }

  async function update(values, isUnderstood) {
    const { from, to, kind } = values;
    document.getElementById("comparison").hidden = !isUnderstood;
    if (!isUnderstood) return;
    const [data, { items }] = await Promise.all([load("checkpoints"), transfers(from, to)]);
    const rows = data.savers.map((saver) => [saver, rowOf(data, values, saver)]);
    const ran = rows.flatMap(([, row]) => row).filter(({ look }) => !["absent", "not-run"].includes(look));
    const [plainly, trusted] = ["ok", "warns"].map((wanted) => ran.filter(({ look }) => look === wanted).length.toLocaleString("en"));
    const own = new Map(rows).get(from)?.[data.releases.indexOf(to)] ?? NOT_RUN;
    const others = `It works in ${plainly} of ${counted(ran.length, "pair")}${trusted === "0" ? "" : `, and in ${trusted} more only with weights_only=False`}.`;
    const unknown = element("li", {}, `${from} and ${to} were not both measured, so nothing is known.`);
    document.querySelector("#transfer ul").replaceChildren(...(items.length ? items : [unknown]));
    document.getElementById("count").textContent = `${kind}, saved on ${from} and loaded on ${to}: ${own.words}. ${others}`;
    if (drawn !== kind + values.load) [drawGrid, drawList].forEach((draw) => draw(data, rows));
    drawn = kind + values.load;
    markPair(data, values);
  }

  bind(update);
})();
