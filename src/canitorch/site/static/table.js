// The front page's table: its filters, and the order that a search gives it.
window.canitorch.table = (function () {
  "use strict";

  const { address, counted, element, link, load, set, site, timelines } = window.canitorch;
  const KINDS = { bug: "bug", deliberate: "deliberate change", limitation: "limitation", misuse: "caller's mistake" };
  const SILENT = ["wrong", "changed", "differs"];
  const GROUPS = { silent: SILENT, failing: [...SILENT, "error", "crash", "timeout", "flaky"] };
  const FILTERS = ["status", "kind", "topic", "device"];

  const frame = document.querySelector(".cases-frame");
  const table = frame.querySelector("table");
  const gaps = JSON.parse(frame.dataset.gaps);
  const cases = [...table.tBodies].map(readCase);
  const byId = new Map(cases.map((each) => [each.id, each]));
  let raised = [];

  function readCase(body, at) {
    const rows = [...body.querySelectorAll("[data-check]")].map((row) => ({ row, kind: row.dataset.kind, ranges: timelines.rangesIn(row) }));
    const title = body.querySelector(".title");
    const nearTag = element("span", { className: "tag near" }, "near");
    return { id: body.id.replace("case-", ""), body, at, rows, title, nearTag, page: title.getAttribute("href") };
  }

  // Only the ranked cases move: to the top, and later back to their places.
  function raise(matches, near) {
    for (const { body, at, nearTag } of raised.sort((a, b) => b.at - a.at)) {
      table.insertBefore(body, cases[at + 1]?.body ?? null);
      nearTag.remove();
    }
    raised = [...matches, ...near].map((id) => byId.get(id));
    table.tHead.after(...raised.map((each) => each.body));
    for (const { title, nearTag } of raised.slice(matches.length)) title.before(nearTag);
  }

  // Why nothing that the filters ask about was measured, or else nothing.
  function gapIn({ release, device }) {
    const [devices, builds] = [device ? [device] : Object.keys(gaps), release ? [release] : site.builds];
    const reasons = devices.flatMap((each) => builds.map((torch) => gaps[each][torch]));
    if ((!release && !device) || !reasons.every(Boolean)) return "";
    const reason = reasons[0].split(": ")[1];
    return `${[release, device.toUpperCase()].filter(Boolean).join(" on ")} was not measured${reason ? `: ${reason}` : ""}.`;
  }

  // Where nothing was measured, a thread's claim and a run without a GPU are all that is known.
  function fitting(values) {
    const { release, status, device, kind, topic } = values;
    const wanted = GROUPS[status] ?? [status];
    const alsoAs = gapIn(values) ? (tag) => tag.replace("said-", "").replace("raises", "error") : (tag) => tag;
    const hasStatus = ({ tags }) => (status ? tags.some((tag) => wanted.includes(tag) || wanted.includes(alsoAs(tag))) : tags[0] !== "not-run");
    const fits = (range) => (!device || range.device === device) && (!release || range.builds.includes(release)) && hasStatus(range);
    const isWanted = (row) => [row.kind, ""].includes(kind) && (!(status || device || release) || row.ranges.some(fits));
    const found = cases.map((each) => [each, [each.body.dataset.topic, ""].includes(topic) ? each.rows.filter(isWanted) : []]);
    return new Map(found.filter(([, rows]) => rows.length));
  }

  function show(rowsByCase, { release, device, unfold, isBrief }) {
    const setHidden = (node, hidden) => node.hidden !== hidden && (node.hidden = hidden);
    for (const each of cases) {
      const rows = rowsByCase.get(each);
      if (rows) each.rows.forEach((row) => setHidden(row.row, !rows.includes(row)));
      setHidden(each.body, !rows);
    }
    frame.hidden = !rowsByCase.size;
    frame.classList.toggle("brief", Boolean(isBrief));
    frame.dataset.only = device ?? "";
    timelines.markMine(frame, site.builds, release);
    const mine = unfold && frame.querySelectorAll(".every-release a")[site.builds.indexOf(release)];
    if (mine) frame.scrollLeft += mine.getBoundingClientRect().left - (table.querySelector("th").offsetWidth + frame.offsetWidth) / 2;
  }

  // A case counts under its first repro to be shown.
  function inWords(found, values) {
    const [gap, kinds] = [gapIn(values), [...found.values()].map(([first]) => first.kind)];
    if (gap && !found.size) return `${gap} No thread or run without a GPU says more, so nothing is known.`;
    if (gap) return `${gap} Shown: ${counted(found.size, "case")} that a thread or a run without a GPU speaks of.`;
    const counts = Object.entries(KINDS).map(([kind, noun]) => [kinds.filter((each) => each === kind).length, noun]);
    const told = counts.filter(([count]) => count).map(([count, noun]) => counted(count, noun)).join(", ").replace("caller's mistakes", "callers' mistakes");
    const share = found.size < cases.length ? `${found.size} of ` : "";
    return `${share}${counted(cases.length, "case")}${values.release && ` on ${values.release}`}${told && `: ${told}`}.`;
  }

  function filter(values) {
    const [found, gap, isFiltered] = [fitting(values), gapIn(values), FILTERS.some((name) => values[name])];
    const leading = Number(frame.dataset.leading);
    const failing = values.release && !values.status && !gap && fitting({ ...values, status: "failing" }).size;
    const toFailing = failing && link(address("index.html", { ...values, status: "failing" }), `${failing} fail or give another value there.`);
    const count = document.getElementById("count");
    if (raised.length) raise([], []);
    const isBrief = !isFiltered && !gap && !values.all && found.size > leading;
    show(isBrief ? new Map([...found].slice(0, leading).map(([each]) => [each, each.rows])) : found, { ...values, isBrief });
    count.replaceChildren(inWords(found, values), " ", toFailing || "");
    count.classList.toggle("caution", Boolean(gap));
    document.getElementById("nothing").hidden = Boolean(found.size || gap);
    document.querySelector(".more").hidden = isFiltered || Boolean(gap) || found.size <= leading;
    document.querySelector(".more span").textContent = `${counted(found.size, "case")}, with every repro`;
    document.getElementById("filters").open ||= isFiltered || Boolean(values.unfold);
  }

  // No filter hides what a search finds.
  function showFound(matches, near, values) {
    raise(matches, near);
    show(new Map(raised.map((each) => [each, each.rows])), values);
    document.getElementById("nothing").hidden = true;
    document.getElementById("count").classList.remove("caution");
  }

  window.canitorch.hintOf = async (span) => {
    const body = span.closest(".cases tbody");
    return body && (await load("hints"))[body.id.replace("case-", "")][[...body.querySelectorAll(".ranges > *")].indexOf(span)];
  };
  document.querySelector("main").addEventListener("click", (event) => {
    const anchor = timelines.anchorAt(event);
    const title = anchor && event.target.closest("tbody, .card").querySelector(".title");
    if (title) location.assign(`${title.href.split("#")[0]}#${encodeURIComponent(anchor)}`);
  });
  document.getElementById("clear").addEventListener("click", () => set(Object.fromEntries([...FILTERS, "unfold"].map((name) => [name, ""]))));

  return { byId, filter, showFound };
})();
