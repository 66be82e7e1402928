// All that the census holds of one name, as `canitorch api` prints it.
window.canitorch.nameCard = (function () {
  "use strict";

  const { census, element, findings, labelOf, load, message, names, own, paragraph, place } = window.canitorch;
  const UNKNOWN_DEFAULT = "?";
  const note = (line) => paragraph("small", line);
  const mayTake = ({ arguments: { others } }, keyword) => others === true || others.includes(keyword);
  const releasesOf = (history) => history.map((each) => each.torch);

  function lastMessages(cells, prefix = "") {
    const told = census.ranges(cells).filter(({ state, messages }) => messages.size && !["unmeasured", "forward-fails"].includes(state));
    return told.map(({ releases, messages }) => message(`${prefix}${labelOf(releases)}: ${[...messages].at(-1)}`));
  }

  function keywordRow(keyword, known, ranges) {
    const defaultOf = (each) => each.arguments.defaults.find(([name]) => name === keyword);
    const taken = known.filter(defaultOf);
    const others = Map.groupBy(known.filter((each) => !defaultOf(each)), (each) => mayTake(each, keyword));
    const defaults = Map.groupBy(taken, (each) => defaultOf(each)[1]);
    const isChanged = defaults.size - defaults.has(UNKNOWN_DEFAULT) > 1;
    const told = [...defaults].map(([value, on]) => {
      const words = value === UNKNOWN_DEFAULT ? "not known" : value ?? "required";
      return element("div", {}, element(isChanged ? "b" : "span", {}, words), defaults.size > 1 && ` on ${ranges(on)}`);
    });
    const refused = [others.has(false) && ranges(others.get(false)), others.has(true) && `not known on ${ranges(others.get(true))}`];
    const cells = [[ranges(taken)], refused.filter(Boolean).map((each) => element("div", {}, each)), told];
    const heading = element("th", { scope: "row" }, keyword, isChanged && element("span", { className: "tag kind-deliberate" }, "default changed"));
    return element("tr", {}, heading, ...cells.map((each) => element("td", {}, ...each)));
  }

  function argumentsPart(name, working, ranges, asked) {
    const [known, unknown] = [true, false].map((has) => working.filter((each) => Boolean(each.arguments) === has));
    if (!["function", "class"].includes(working.findLast((each) => each.kind)?.kind)) return [];
    const shown = known.find((each) => each.torch === asked.release) ?? known.at(-1);
    const keywords = new Set(known.toReversed().flatMap((each) => each.arguments.defaults.map(([keyword]) => keyword)));
    const rows = [...keywords].map((keyword) => {
      const row = keywordRow(keyword, known, ranges);
      row.classList.toggle("asked", asked.keywords.includes(keyword));
      return row;
    });
    const headings = ["Argument", "Taken on", "Refused on", "Default"].map((each) => element("th", { scope: "col" }, each));
    const table = element("table", { className: "plain arguments" }, element("thead", {}, element("tr", {}, ...headings)), element("tbody", {}, ...rows));
    return [
      element("h2", {}, shown ? `Arguments, with the signature on ${shown.torch}` : "Arguments"),
      ...(shown?.arguments.signatures ?? []).map((each) => message(`${names.lastOf(name)}(${each})`)),
      rows.length && element("div", { className: "scrolls", tabIndex: 0, role: "region", ariaLabel: `Arguments of ${name}` }, table),
      unknown.length && note(`Its arguments are not known on ${ranges(unknown)}.`),
    ];
  }

  // The name itself, or one that is the same object wherever either works.
  async function sampledName(sheet, name) {
    const homes = async (each) => (await names.measured(each)).map(({ home }) => home).join();
    if (own(sheet.operators, name)) return name;
    for (const each of Object.keys(sheet.operators).filter((other) => other.endsWith(`.${names.lastOf(name)}`))) {
      if ((await homes(each)) === (await homes(name))) return each;
    }
    return null;
  }

  function passPart(sheet, sampled, device, pass, release) {
    const histories = Object.entries(sheet.operators[sampled])
      .map(([dtype, history]) => [dtype, sheet.columns.map((torch) => census.passOf(sheet, history, torch, pass))])
      .filter(([dtype]) => !pass || /float|complex/.test(dtype));
    const rows = histories.flatMap(([dtype, cells]) => [element("span", {}, dtype), census.strip(cells, release, sheet.without_gpu)]);
    const builds = Object.entries(sheet.builds).map(([build, on]) => `${window.canitorch.describe(on, sheet.columns)} ${build}`);
    const told = histories.flatMap(([dtype, cells]) => lastMessages(cells, `${dtype}, `));
    return element(
      "section",
      { className: `pass ${pass || "forward"}` },
      element("h2", {}, `${pass ? "Backward" : "Forward"} pass on ${census.deviceName(device)}`),
      element("div", { className: "timelines" }, ...rows),
      sheet.without_gpu && element("p", { className: "muted builds" }, `These are the default wheels: ${builds.join("; ")}.`),
      told.length && element("details", {}, element("summary", { className: "muted" }, "Messages"), ...told),
    );
  }

  // Those of the pass and the device that were asked about, and then the others.
  async function passParts(name, asked) {
    const parts = [];
    for (const [device, sheet] of Object.entries(await load("operators"))) {
      const sampled = await sampledName(sheet, name);
      for (const pass of sampled ? ["", "backward"] : []) {
        const isAsked = (asked.device || asked.pass) && device.startsWith(asked.device || "cpu") && pass === asked.pass;
        parts.push([Boolean(isAsked), passPart(sheet, sampled, device, pass, asked.release)]);
      }
    }
    return [true, false].map((wanted) => parts.filter(([isAsked]) => isAsked === wanted).map(([, part]) => part));
  }

  async function details(name, history, cells, asked) {
    const spellings = [name, ...history.map((each) => each.home)];
    const [rules, changed, [first, others]] = await Promise.all([load("census"), findings.about(spellings), passParts(name, asked)]);
    const ranges = (some) => names.ranges(rules, name, releasesOf(some));
    const working = history.filter((each) => each.isMeasured && names.works(each));
    const lazy = working.filter((each) => each.needsImport);
    return [
      names.packageOf(name) !== "torch" && working.length && note(`There on ${ranges(working)}.`),
      ...lastMessages(cells),
      lazy.length && note(`import torch alone does not load it on ${ranges(lazy)}.`),
      ...first,
      ...argumentsPart(name, working, ranges, asked),
      ...others,
      changed.length && element("h2", {}, "Changed values on CPU"),
      changed.length && element("div", { className: "changes" }, element("ul", {}, ...changed.map(findings.item))),
    ].filter(Boolean);
  }

  function keywordState(cell, keyword) {
    if (cell.state === "unmeasured" || names.isGone(cell)) return names.isGone(cell) ? "no-name" : cell.state;
    if (!names.works(cell) || !cell.arguments) return "unknown";
    return names.takes(cell, keyword) ? "taken" : mayTake(cell, keyword) ? "unknown" : "refused";
  }

  // A question about a keyword gets that keyword's range, and not the name's.
  function strips(cells, { keywords, release }) {
    const known = keywords.filter((keyword) => cells.some((each) => names.takes(each, keyword)));
    const ofKeyword = (keyword) => [
      element("code", {}, `${keyword}=`),
      census.strip(cells.map((each) => ({ torch: each.torch, state: keywordState(each, keyword) })), release),
    ];
    return known.length ? known.flatMap(ofKeyword) : [census.strip(cells, release)];
  }

  return async function (name, asked, isFirst) {
    const [history, { never_measured }] = await Promise.all([names.history(name), load("census")]);
    const cells = history.map((each) => (each.message === never_measured ? { torch: each.torch, state: "unmeasured" } : each));
    const summary = element("summary", {}, element("b", {}, name), ...strips(cells, asked));
    const card = element("details", { className: "card name", id: name, open: place.isOpen(name) ?? isFirst }, summary);
    const fill = async () => {
      const parts = await details(name, history, cells, asked);
      card.append(...(parts.length ? parts : [note("The census holds no arguments or dtypes for this name.")]));
    };
    if (card.open) await fill();
    else card.addEventListener("toggle", fill, { once: true });
    return card;
  };
})();
