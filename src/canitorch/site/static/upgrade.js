// Compares two releases. What kind of change each pair of verdicts is comes with the data.
(function () {
  "use strict";

  const { address, bind, counted, element, findings, link, load, message, nameChanges, site, transfers } = window.canitorch;
  const sections = [...document.querySelectorAll("#checks > details")];

  function comparisons({ cases }, { from, to, device }) {
    const positions = [from, to].map((torch) => site.builds.indexOf(torch));
    if (positions.includes(-1)) return [];
    return cases.flatMap((owner) =>
      owner.histories
        .filter((history) => history.device === device)
        .map((history) => {
          const [i, j] = positions.map((position) => history.at[position]);
          const [before, after] = [history.verdicts[i], history.verdicts[j]];
          return { owner, history, before, after, kind: history.kinds[i][j], sides: history.differences[`${i} ${j}`] };
        }),
    );
  }

  function item({ owner, history, before, after, sides }, isFirstOfCase, { from, to, device }) {
    const page = `cases/${encodeURIComponent(owner.id)}.html`;
    const href = address(page, { release: to }, `${history.check}-${device}-${to}`);
    const chip = ({ status, look }) => element("span", { className: `chip ${look}` }, status);
    return element(
      "li",
      {},
      isFirstOfCase && element("a", { className: "case", href: address(page, { release: to }) }, owner.title),
      element(
        "p",
        {},
        element("span", { className: "move" }, chip(before), " → ", chip(after)),
        " ",
        link(href, history.summary),
        " ",
        history.role === "workaround" && element("span", { className: "tag" }, "workaround"),
      ),
      sides ? findings.sides([from, sides[0]], [to, sides[1]]) : after.text && message(after.text),
    );
  }

  // `total` is null where nothing could be compared, which is not the same as no change.
  function fill(section, items, total, noun) {
    section.hidden = !items.length;
    section.querySelector("ul").replaceChildren(...items);
    section.querySelector(".number").textContent = counted(total ?? 0, noun);
    const tile = document.querySelector(`#totals [href="#${section.id}"] b`);
    if (tile) tile.textContent = total?.toLocaleString("en") ?? "?";
  }

  function showChecks(data, values) {
    const all = comparisons(data, values);
    const isMeasured = (each) => [each.before, each.after].every(({ look }) => !/not-run|without-gpu/.test(look));
    const measured = all.filter(isMeasured).length;
    const hosted = all.filter((each) => [each.before, each.after].every(({ look }) => look.startsWith("without-gpu"))).length;
    for (const section of sections) {
      const found = all.filter((each) => each.kind === section.id);
      const items = found.map((each, at) => item(each, each.owner !== found[at - 1]?.owner, values));
      fill(section, items, measured || found.length ? new Set(found.map((each) => each.owner)).size : null, "case");
    }
    const pair = `both ${values.from} and ${values.to} on ${values.device.toUpperCase()}`;
    document.getElementById("count").textContent = measured
      ? `${measured} of ${counted(all.length, "check")} measured on ${pair}. The first three totals count cases.`
      : hosted
      ? `No check was measured on ${pair}. The host code of ${counted(hosted, "check")} is compared, as run without a GPU.`
      : `No check was measured on ${pair}, so nothing is known of how they differ.`;
  }

  function showNames(names, keywords, values) {
    const { lists, isCovered } = nameChanges(names, keywords, values);
    for (const { id, items, total } of lists) {
      const section = document.getElementById(id);
      const none = total && element("li", { className: "muted" }, "None holds that text.");
      fill(section, items.length || !none ? items : [none], isCovered ? total : null, id.split("s-")[0]);
      if (values.q) section.open = true;
    }
    document.getElementById("no-census").hidden = isCovered;
    document.getElementById("name-filter").hidden = !isCovered;
  }

  async function update(values, isUnderstood) {
    const { from, to, device } = values;
    document.getElementById("comparison").hidden = !isUnderstood;
    if (!isUnderstood) return;
    const loading = [...["upgrade", "names", "keywords"].map(load), device === "cpu" ? findings.between(from, to) : null, transfers(from, to)];
    const [data, names, keywords, changed, files] = await Promise.all(loading);
    showChecks(data, values);
    showNames(names, keywords, values);
    fill(document.getElementById("values"), (changed ?? []).map(findings.item), changed?.length ?? null, "finding");
    fill(document.getElementById("checkpoints"), files.items, files.failing, "kind");
    document.getElementById("totals").hidden = false;
  }

  bind(update);
})();
