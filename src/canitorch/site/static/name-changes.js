// The names and keywords that come and go between two releases, by module.
"use strict";

window.canitorch.nameChanges = function (names, keywords, { from, to, q }) {
  const { address, census, element, link, spelling } = window.canitorch;
  const [WORKS, GONE] = [["present", "deprecated"], ["removed", "missing"]];
  const fits = spelling.filterFor(q);
  const has = (history, torch, states) => states.includes(census.valueAt(names, names.histories[history], torch));
  const takes = (history, torch) => census.valueAt(keywords, history, torch);

  // A class or a module stands for its members.
  function outermost(lines) {
    const all = new Set(lines);
    return new Set(lines.filter((line) => ![...line.matchAll(/\./g)].some(({ index }) => all.has(line.slice(0, index)))));
  }

  // `changesOf` gives the lines for one name.
  function grouped(id, changesOf) {
    const lines = names.names.map(([, , members, histories]) => members.flatMap((name, at) => changesOf(name, histories[at])));
    const wanted = outermost(lines.flat().filter(fits));
    const items = names.names.flatMap(([group, leads], at) => {
      const shown = lines[at].filter((line) => wanted.has(line));
      if (!shown.length) return [];
      const item = (line) => element("li", {}, link(address("api.html", { q: line }), line));
      const summary = element("summary", {}, group, " ", element("span", { className: "muted" }, `${shown.length}`));
      const list = element("ul", { className: "names" }, ...shown.map(item));
      const fold = element("details", { id: `${id}-${group.replaceAll(" ", "-")}`, open: leads || Boolean(q) }, summary, list);
      return [element("li", { className: "group" }, fold)];
    });
    return { items, total: outermost(lines.flat()).size };
  }

  const ofNames = (before, after) => (name, history) => (has(history, from, before) && has(history, to, after) ? [name] : []);
  const ofKeywords = (before) => (name) =>
    Object.entries(keywords.names[name] ?? {})
      .filter(([, history]) => takes(history, from) === before && takes(history, to) === !before)
      .map(([keyword]) => `${name}(${keyword}=)`);
  const isMeasured = (torch) => names.histories.some((_, history) => has(history, torch, WORKS));
  const changes = {
    "names-removed": ofNames(WORKS, GONE),
    "keywords-removed": ofKeywords(true),
    "names-added": ofNames(GONE, WORKS),
    "keywords-added": ofKeywords(false),
  };
  const lists = Object.entries(changes).map(([id, changesOf]) => ({ id, ...grouped(id, changesOf) }));
  return { lists, isCovered: [from, to].every(isMeasured) };
};
