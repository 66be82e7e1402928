// What `canitorch diff` says of the checkpoints of two releases. Python worded it for each pair.
window.canitorch.transfers = async function (from, to) {
  "use strict";

  const { address, element, link, load, message, own } = window.canitorch;
  const { pairs, told } = await load("transfers");
  const between = (saver, loader) => told[own(own(pairs, saver) ?? {}, loader)];

  function itemsOf([saver, loader]) {
    const { tally, troubles } = between(saver, loader);
    const item = (trouble) => {
      const chip = element("span", { className: `chip ${trouble.fails ? "error" : "warns"}` }, trouble.outcome);
      const page = address("checkpoints.html", { from: saver, to: loader, kind: trouble.kinds[0] }, "one-kind");
      return element("li", {}, element("p", {}, chip, " ", link(page, trouble.in_words)), trouble.message && message(trouble.message));
    };
    return [element("li", {}, element("b", {}, `Saved on ${saver}, loaded on ${loader}: ${tally}.`)), ...troubles.map(item)];
  }

  const directions = [[from, to], ...(from === to ? [] : [[to, from]])].filter((pair) => between(...pair));
  return { items: directions.flatMap(itemsOf), failing: between(from, to)?.troubles.flatMap((each) => each.kinds).length ?? null };
};
