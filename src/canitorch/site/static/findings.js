// Findings of the census of values: those between two releases, and how one is drawn.
window.canitorch.findings = (function () {
  "use strict";

  const { codeBlock, element, link, load, message, own, paragraph } = window.canitorch;

  function sides(...pairs) {
    return element("dl", { className: "sides" }, ...pairs.flatMap(([torch, told]) => [element("dt", {}, torch), element("dd", {}, told)]));
  }

  function scriptOf({ id, script }) {
    const fold = element("details", { className: "script", id: `script-${id}` }, element("summary", {}, "Its script"));
    const fill = async () => fold.append(codeBlock((await load("value-scripts")).scripts[script].trimEnd(), "the script"));
    fold.addEventListener("toggle", fill, { once: true });
    return fold;
  }

  function item(finding) {
    const tag = (text) => element("span", { className: "tag" }, text);
    const title = link(`#${finding.id}`, `${finding.subject}, from ${finding.release} `, tag(finding.kind), " ", tag(finding.audience));
    return element(
      "li",
      { id: finding.id, className: "finding" },
      Object.assign(title, { className: "case" }),
      message([finding.call, finding.inputs.join("; ")].filter(Boolean).join(", where ")),
      sides([finding.before, finding.was], [finding.after, finding.is]),
      ...finding.marks.map((mark) => paragraph("remark", mark)),
      scriptOf(finding),
    );
  }

  // Null unless both were measured. Python chose and ranked an example for each pair of results.
  async function between(from, to) {
    const { releases, findings } = await load("value-pairs");
    const [before, after] = [from, to].map((torch) => releases.indexOf(torch));
    const [first, last] = [Math.min(before, after), Math.max(before, after)];
    if (first < 0) return null;
    const found = findings.flatMap(({ courses, ...finding }) => {
      const at = releases.indexOf(finding.release);
      const lasting = first < at && at <= last ? courses.filter(({ until }) => last < until) : [];
      const ends = lasting.map(({ letters, ends }) => ends[letters[before] + letters[after]]).filter(Boolean);
      const calls = ends.reduce((sum, each) => sum + each.calls, 0);
      return ends.sort((a, b) => a.rank - b.rank).slice(0, 1).map((end) => ({ ...finding, ...end, calls, before: from, after: to }));
    });
    return found.sort((a, b) => a.remoteness - b.remoteness || b.calls - a.calls || (a.id < b.id ? -1 : 1));
  }

  async function about(spellings) {
    const { families, findings } = await load("value-names");
    const keyOf = (name) => `${name.startsWith("torchvision") ? "vision " : ""}${name.split(".").at(-1)}`;
    return [...new Set(spellings.filter(Boolean).map((name) => own(families, keyOf(name))))].flatMap((family) => findings[family] ?? []);
  }

  return { about, between, item, sides };
})();
