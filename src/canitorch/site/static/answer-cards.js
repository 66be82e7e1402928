// Draws what the search found, right under the box.
window.canitorch.drawAnswer = function (answer, leads, cases) {
  "use strict";

  const { address, codeBlock, element, strips } = window.canitorch;
  const MAX_NEAR = 3;
  const { release, facts } = answer;
  const text = (className, ...children) => element("p", { className }, ...children);
  const link = (href, words) => element("a", { href }, words);
  const card = (id, ...children) => element("section", { className: "card", id }, ...children);
  const caseLink = (id, check) => link(address(cases.get(id).page, { release }, check), cases.get(id).title);
  const list = (ids) => element("ul", {}, ...ids.map((id) => element("li", {}, caseLink(id))));
  const drawFixes = (fixes) => fixes.flatMap(({ what, command }) => [text("fix", what), command && codeBlock(command, "the command")]);

  function ofLeads() {
    const lead = ([href, name, what]) => element("li", {}, element("a", { href }, element("b", {}, name), ` ${what}`));
    return element("ul", { id: "leads" }, ...leads.map(lead));
  }

  function ofStack({ kind, summary, fixes }) {
    const torch = release && `torch ${release}${facts.local ? `+${facts.local}` : ""}`;
    const read = [torch, facts.python && `Python ${facts.python}`, facts.platform, facts.card && facts.gpu, facts.driver && `driver ${facts.driver}`];
    const page = address("stack.html", { python: facts.python, platform: facts.platform, gpu: facts.card, driver: facts.driver, installer: facts.installer });
    const limit = read.some(Boolean) ? `For ${read.filter(Boolean).join(", ")}. ` : "";
    const further = kind === "checkpoint" ? link("checkpoints.html", "Which files load where") : link(page, "What goes with which torch");
    const more = text("muted works", limit, further);
    return card("around-torch", element("h2", {}, summary), ...drawFixes(fixes), more);
  }

  function ofCensus({ kind, name, summary, device, also = [], works, fixes }) {
    const pass = summary.startsWith("The backward pass") && "backward";
    return card(
      "from-census",
      element("h2", {}, summary),
      kind !== "attribute" && works.includes(release) && text("caution", `It works on ${release}, so see which torch your code imports.`),
      also.length && text("muted", `The message also fits ${also.join(", ")}.`),
      ...drawFixes(fixes),
      kind !== "attribute" && text("works", link(address("api.html", { release, device, pass, q: name }), `The whole history of ${name}`)),
    );
  }

  function ofFix(repro, [advice, code, caution, evidence]) {
    if (!code) return [text("advice", advice)];
    const side = (heading, lines) => element("div", { className: heading.toLowerCase() }, text("step", heading), codeBlock(lines, "the fix"));
    return [
      text("advice", `What to do: ${advice}`),
      element("div", { className: "halves" }, side("Before", repro.lines), side("After", code)),
      caution && text("caution", `Caution. ${caution}`),
      text("muted works", evidence),
    ];
  }

  function ofCase({ case: id, doubt, cause, repro, fix }) {
    const { row } = cases.get(id).rows.find((each) => each.row.dataset.check === repro.name);
    const copies = [...row.querySelectorAll(".strip")].flatMap((strip) => [
      element("span", { className: "on" }, strip.dataset.on.toUpperCase()),
      strip.cloneNode(true),
    ]);
    const timelines = element("div", { className: "timelines" }, ...copies);
    const ranges = strips.rangesIn(timelines);
    ranges.forEach((range) => strips.mark(range, release));
    const summary = row.cells[0].firstElementChild.firstChild.textContent;
    return card(
      "best-case",
      element("h2", {}, caseLink(id, repro.name)),
      doubt && text("muted works", doubt),
      release && text("yours", element("b", {}, `On your ${release}, without a fix: `), `${strips.inWords(ranges, release)}.`),
      text("", cause),
      ...ofFix(repro, fix),
      text("step", `The case's own code: ${summary}`, repro.is_analogue && " The meta device stands in for a GPU."),
      timelines,
    );
  }

  function ofNothing() {
    const { near, warnings, nextStep } = answer;
    return card(
      "no-match",
      element("h2", {}, near.length ? "No case surely fits. These are near:" : "No known case matches this."),
      near.length && list(near.slice(0, MAX_NEAR)),
      nextStep && text("muted works", nextStep),
      warnings.length && text("step", "Known warnings in the text, apart from its error"),
      warnings.length && list(warnings),
    );
  }

  const found = [answer.stack && ofStack(answer.stack), answer.best && ofCase(answer.best), answer.census && ofCensus(answer.census)];
  const isAnswered = found.some(Boolean) || (leads.length && !answer.near.length);
  return [leads.length && ofLeads(), ...found, !isAnswered && ofNothing()].filter(Boolean);
};
