// The operator × dtype table of one release.
(function () {
  "use strict";

  const { address, bind, census, counted, describe, element, load } = window.canitorch;
  const methodsLast = (a, b) => a.includes(".Tensor.") - b.includes(".Tensor.");

  function row(sheet, name, { release, device, pass }) {
    const href = address("api.html", { release, device, pass, q: name });
    const cells = Object.entries(sheet.operators[name]).map(([dtype, history]) => {
      const { state, message, result } = census.passOf(sheet, history, release, pass);
      const [look, word] = census.lookOf(state, sheet.without_gpu);
      const title = [`${name}, ${dtype}: ${word}`, message || (result && `returns ${result}`)].filter(Boolean).join("\n");
      return element("td", {}, element("a", { className: `chip ${look}`, href, title }, word));
    });
    return element("tr", {}, element("th", { scope: "row" }, name.replace(/^torch\./, "")), ...cells);
  }

  async function update(chosen, isUnderstood) {
    const sheet = isUnderstood && (await load("operators"))[chosen.device];
    const newest = sheet && sheet.columns.slice(0, sheet.releases).findLast((torch) => sheet.hardware[torch]);
    const values = { ...chosen, release: chosen.release || newest || (sheet && Object.keys(sheet.hardware)[0]) };
    const hardware = sheet && sheet.hardware[values.release];
    const all = hardware ? Object.keys(sheet.operators) : [];
    const names = values.q.trim() ? census.find(all, values.q) : all.sort(methodsLast);
    const where = `${values.release} on ${census.deviceName(values.device)}`;
    const [build] = Object.entries(sheet?.builds ?? {}).find(([, on]) => on.includes(values.release)) ?? [];
    document.getElementById("operators").replaceChildren(...names.map((n) => row(sheet, n, values)));
    document.getElementById("count").textContent = hardware
      ? `${counted(names.length, "operator")} of ${where}, ${sheet.without_gpu ? "run" : "measured"} on ${hardware}${sheet.without_gpu ? `, ${build}` : ""}.`
      : sheet ? `${where} was not measured. These were: ${describe(Object.keys(sheet.hardware), sheet.columns)}.` : "";
  }

  bind(update);
})();
