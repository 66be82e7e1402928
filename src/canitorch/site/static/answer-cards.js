// Draws what the search found, right under the box.
window.canitorch.drawAnswer = function (answer, leads, cases) {
  "use strict";

  const { address, codeBlock, element, link, paragraph, site, timelines } = window.canitorch;
  const MAX_NEAR = 3;
  const { release, facts, library } = answer;
  const card = (id, heading, ...children) => element("section", { className: "card", id }, element("h2", {}, heading), ...children);
  const aside = (...children) => paragraph("muted small", ...children);
  const caseLink = (id, anchor) => link(address(cases.get(id).page, { release }, anchor), cases.get(id).title.textContent);
  const list = (ids) => element("ul", {}, ...ids.map((id) => element("li", {}, caseLink(id))));
  const drawFixes = (fixes) => fixes.flatMap(({ what, command }) => [paragraph("what", what), command && codeBlock(command, "the command")]);
  const caution = (text) => text && paragraph("caution", `Caution: ${text}`);

  function ofLeads() {
    const lead = ({ href, name, what, more = [] }) => element("li", {}, link(href, element("b", {}, name), ` ${what}`), ...more);
    return element("ul", { id: "leads" }, ...leads.map(lead));
  }

  function ofStack({ kind, summary, fixes }) {
    const torch = release && `torch ${release}${facts.local ? `+${facts.local}` : ""}`;
    const read = [torch, facts.python && `Python ${facts.python}`, facts.platform, facts.card && facts.gpu, facts.driver && `driver ${facts.driver}`];
    const page = address("stack.html", { python: facts.python, platform: facts.platform, gpu: facts.card, driver: facts.driver, installer: facts.installer });
    const further = kind === "checkpoint" ? link("checkpoints.html", "Which files load where") : link(page, "What goes with which torch");
    return card("around-torch", summary, ...drawFixes(fixes), aside(read.some(Boolean) && `For ${read.filter(Boolean).join(", ")}. `, further));
  }

  function ofCensus({ kind, name, summary, device, also = [], works, fixes }) {
    const pass = summary.startsWith("The backward pass") && "backward";
    return card(
      "from-census",
      summary,
      ...drawFixes(fixes),
      kind !== "attribute" && works.includes(release) && paragraph("caution", `It works on ${release}, so see which torch your code imports.`),
      also.length && paragraph("muted", `The message also fits ${also.join(", ")}.`),
      kind !== "attribute" && aside(link(address("api.html", { release, device, pass, q: name }), `The whole history of ${name}`)),
    );
  }

  function ofRemedy({ repro, fix: [advice, code, warning, evidence], pins, noPin }) {
    const side = (heading, lines) => element("div", { className: heading.toLowerCase() }, paragraph("step", heading), codeBlock(lines, "the fix"));
    const ofPin = (pin) => [
      paragraph("step", `${code ? "Or pin" : "Pin"}, as measured on ${pin.device.toUpperCase()}`),
      caution(pin.caution),
      codeBlock(`pip install "torch${pin.specifier}"`, "the pin"),
    ];
    return [
      paragraph("advice", code ? `What to do: ${advice}` : advice),
      code && element("div", { className: "halves" }, side("Before", repro.lines), side("After", code)),
      caution(warning),
      evidence && paragraph("muted small", evidence),
      ...pins.flatMap(ofPin),
      noPin && paragraph("", noPin),
    ];
  }

  function ofCase(best) {
    const { row } = cases.get(best.case).rows.find((each) => each.row.dataset.check === best.repro.name);
    const copies = [document.querySelector("thead .line"), ...row.querySelectorAll(".line")].map((each) => each.cloneNode(true));
    const history = element("div", { className: "history" }, ...copies);
    history.querySelector(".every-release").remove();
    history.dataset.check = best.repro.name;
    history.style.setProperty("--builds", site.builds.length);
    timelines.markMine(history, site.builds, release);
    return card(
      "best-case",
      Object.assign(caseLink(best.case, `fix-${best.repro.name}`), { className: "title" }),
      paragraph("cause", best.cause),
      best.doubt && paragraph("caution", best.doubt),
      ...ofRemedy(best),
      best.yours && paragraph("yours", best.yours),
      paragraph("step", "The case's own code, without a fix.", best.repro.is_analogue && " The meta device stands in for a GPU."),
      history,
    );
  }

  function ofLibrary() {
    const isMeasured = site.libraries.includes(library);
    return card(
      "in-library",
      `The failing line is in ${library}, so another version of it may mend this.`,
      paragraph("", "This page does not choose that version. The command does, from the text that you pasted:"),
      codeBlock("canitorch why < error.txt", "the command"),
      isMeasured && aside(link(address("libraries.html", { library, release }), `The versions of ${library} that ran beside each torch`)),
    );
  }

  function ofNothing() {
    const { near, warnings, nextStep } = answer;
    return card(
      "no-match",
      near.length ? "No case surely fits. These are near:" : "No known case matches this.",
      near.length && list(near.slice(0, MAX_NEAR)),
      nextStep && paragraph("", nextStep),
      warnings.length && paragraph("step", "Known warnings in the text, apart from its error"),
      warnings.length && list(warnings),
    );
  }

  const found = [answer.stack && ofStack(answer.stack), answer.census && ofCensus(answer.census), answer.best && ofCase(answer.best)];
  const isAnswered = found.some(Boolean) || leads.length;
  const readsWheels = answer.mayBeOfALibrary && aside("If a library such as transformers lacks the name or the argument, ", element("code", {}, "canitorch why"), " also reads its versions. This page does not.");
  if (readsWheels) readsWheels.id = "of-a-library";
  const step = leads.length && !found.some(Boolean) && answer.nextStep && aside(answer.nextStep);
  return [leads.length && ofLeads(), step, library && ofLibrary(), ...found, !isAnswered && ofNothing(), readsWheels].filter(Boolean);
};
