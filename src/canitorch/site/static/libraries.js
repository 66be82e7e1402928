// One library's versions by torch releases: what each declares, and what it did.
(function () {
  "use strict";

  const { bind, counted, element, labelOf, libraryAnswer, load, message, paragraph, timelines } = window.canitorch;
  const WORDS = { works: "works", fails: "fails", "not-run": "not run" };

  // Neighbours for which `keyOf` is equal, as [key, releases].
  function runsOf(releases, keyOf) {
    const runs = [];
    releases.forEach((torch, at) => {
      if (runs.at(-1)?.[0] !== keyOf(at)) runs.push([keyOf(at), []]);
      runs.at(-1)[1].push(torch);
    });
    return runs;
  }

  function span(className, releases, ...children) {
    const made = element("span", { className }, ...children);
    made.style.setProperty("--n", releases.length);
    return made;
  }

  function row({ version, released, declares, declared, runs }, releases) {
    const statusOf = (at) => runs[at]?.[0] ?? "not-run";
    const told = runsOf(releases, (at) => (runs[at]?.[1] ? `${WORDS[statusOf(at)]}: ${runs[at][1]}` : "")).filter(([text]) => text);
    const lines = (some) => told.filter(([, on]) => some.includes(on[0])).map(([text, on]) => `${labelOf(on)} ${text}`);
    const ranges = runsOf(releases, statusOf).map(([status, on]) => {
      const words = [element("b", {}, labelOf(on)), " ", element("i", {}, WORDS[status])];
      const title = [`${labelOf(on)}: ${WORDS[status]}`, ...lines(on)].join("\n");
      return Object.assign(span(status, on, ...(status === "not-run" ? words.toReversed() : words)), { title });
    });
    const admitted = runsOf(releases, (at) => declared.includes(releases[at])).map(([isIn, on]) => span(isIn ? "admits" : "", on));
    const where = (status, isIn) => runsOf(releases, (at) => statusOf(at) === status && declared.includes(releases[at]) === isIn).filter(([is]) => is).map(([, on]) => labelOf(on)).join(", ");
    const surprises = declares ? [where("fails", true) && `It fails on ${where("fails", true)} all the same.`, where("works", false) && `It also works on ${where("works", false)}.`] : [];
    const name = element("span", { className: "on" }, version, " ", element("small", {}, declares ? `torch${declares}` : "declares nothing"));
    const cells = element("span", {}, element("span", { className: "ranges" }, ...ranges), element("span", { className: "declared" }, ...admitted));
    const about = [`Released on ${released}.`, declares ? `It declares torch${declares}.` : "It declares no range of torch.", ...surprises];
    const body = [paragraph("", about.filter(Boolean).join(" ")), ...lines(releases).map(message)];
    return element("details", { id: `v${version}` }, element("summary", { className: "line" }, name, cells), ...body);
  }

  async function update({ library, release }, isUnderstood) {
    document.getElementById("library").hidden = !isUnderstood;
    if (!isUnderstood) return;
    const data = await load(`libraries/${library}`);
    const untried = data.untried ? ` Its ${data.untried} others were not.` : "";
    document.getElementById("install").replaceChildren(...libraryAnswer(data, library, release));
    document.getElementById("count").textContent = `${counted(data.versions.length, "version")} of ${library} were tried.${untried} Open one for its errors. A range passes over the patches of torch that were not tried.`;
    document.getElementById("versions").replaceChildren(...data.versions.map((each) => row(each, data.releases)));
    timelines.markMine(document.querySelector(".versions"), data.releases, release);
  }

  bind(update);
})();
