// Keeps a page's fields, its address and its links in step. Every field belongs to the form #page.
(function () {
  "use strict";

  const { address, element, own, place, plainRelease, site, siteRoot, unlessRefused } = window.canitorch;
  // Only a few plain words may be shared in a link. A paste names the user's files.
  const SHAREABLE = /^(?=.{1,80}$)[\p{L}\w.+=()@-]+( [\p{L}\w.+=()-]+){0,4}$/u;
  const MAX_REMEMBERED = 1_000_000;
  const form = document.getElementById("page");
  const main = document.querySelector("main");
  const fields = [...form.elements].filter((field) => field.name);
  const ownAddresses = new WeakMap();
  let update = () => {};
  let readers = {};
  let running = Promise.resolve();
  let asked = 0;

  const valueOf = (field) => (field.type === "checkbox" && !field.checked ? "" : field.value);
  const values = () => Object.fromEntries(fields.map((field) => [field.name, valueOf(field)]));
  const typedInAddress = () => new URLSearchParams(location.hash.slice(1)).get("q");

  function optionFor(select, written) {
    const spellings = (option) => [option.value.toLowerCase(), ...(option.dataset.also?.split(" ") ?? [])];
    const release = "builds" in select.dataset && own(site.releases, plainRelease(written.toLowerCase()));
    const wanted = [written, written.replace(" ", "+"), release || written].map((each) => each.toLowerCase());
    const found = wanted.map((each) => [...select.options].find((option) => spellings(option).includes(each)));
    return found.find(Boolean)?.value;
  }

  // Returns what was not understood. Such a field is left empty, and never at its default.
  function readAddress() {
    const given = new URLSearchParams(location.search);
    const typed = history.state?.typed ?? typedInAddress();
    if (typed !== null) given.set("q", typed);
    const unknown = [];
    for (const field of fields.filter((each) => given.get(each.name))) {
      const written = given.get(field.name);
      const value = field.options ? optionFor(field, written) ?? readers[field.name]?.(written) : written;
      if (field.type === "checkbox") field.checked = value === field.value;
      else field.value = value ?? "none of its options";
      if (field.options && field.value !== value) unknown.push(`${field.name}=${written.slice(0, 60)}`);
    }
    startFromMine(fields.filter((each) => !given.get(each.name)));
    return unknown;
  }

  // Of a pair of releases, one is the reader's unless they say otherwise.
  function startFromMine(some) {
    const { release } = values();
    for (const field of some.filter((each) => release && "mine" in each.dataset)) field.value = release;
  }

  function writeAddress() {
    const { q = "", ...others } = values();
    const url = address(location.pathname, others) + place.hash(SHAREABLE.test(q.trim()) && q.trim());
    unlessRefused(() => history.replaceState({ typed: q.slice(-MAX_REMEMBERED) }, "", url));
  }

  // "My release" follows each link to another page, unless that link names a release itself.
  function carryRelease(parent) {
    const { release } = values();
    for (const anchor of parent.querySelectorAll?.("a[href]:not([href^='#'])") ?? []) {
      if (!release && !ownAddresses.has(anchor)) continue;
      if (!ownAddresses.has(anchor)) ownAddresses.set(anchor, anchor.getAttribute("href"));
      const [, path, query, hash] = /^([^?#]*)\??([^#]*)(.*)$/s.exec(ownAddresses.get(anchor));
      const given = Object.fromEntries(new URLSearchParams(query));
      const isPage = path.endsWith(".html") && anchor.href.startsWith(siteRoot);
      if (isPage) anchor.setAttribute("href", address(path, { ...given, release: given.release ?? release }) + hash);
    }
  }

  // One update runs at a time, and one that was overtaken is left out.
  function refresh(then = place.restoreFolds) {
    const mine = ++asked;
    main.ariaBusy = "true";
    const run = async () => {
      try {
        if (mine === asked) await update(values(), fields.every((field) => field.selectedIndex !== -1));
        if (mine === asked) await then();
      } finally {
        if (mine === asked) main.ariaBusy = "false";
      }
    };
    running = running.then(run, run);
  }

  function changed(event) {
    if (event?.target.name === "release") {
      startFromMine(fields);
      carryRelease(document);
    } else place.leaveTarget();
    if (fields.every((field) => field.selectedIndex !== -1)) document.getElementById("not-understood")?.remove();
    writeAddress();
    refresh();
  }

  function followHash() {
    const [box, typed] = [form.elements.q, history.state?.typed ?? typedInAddress()];
    if (box && typed !== null) box.value = typed;
    if (typedInAddress() === "") box?.focus();
    place.follow();
    writeAddress();
    refresh(place.restore);
  }

  function start() {
    for (const select of fields.filter((each) => "builds" in each.dataset)) {
      select.append(...site.choices.map((torch) => new Option(torch)));
      select.value = select.dataset.builds;
    }
    const unknown = readAddress();
    const complaint = `Not understood: ${unknown.join(", ")}. Choose from the list.`;
    if (unknown.length) main.prepend(element("p", { className: "caution", id: "not-understood", role: "alert" }, complaint));
    if (typedInAddress() === "") form.elements.q?.focus();
    fields.forEach((field) => field.addEventListener("input", changed));
    form.addEventListener("submit", (event) => event.preventDefault());
    document.getElementById("swap")?.addEventListener("click", () => set({ from: values().to, to: values().from }));
    addEventListener("hashchange", followHash);
    new MutationObserver((all) => new Set(all.map((each) => each.target)).forEach(carryRelease)).observe(main, { childList: true, subtree: true });
    carryRelease(document);
    place.watch(writeAddress);
    refresh(place.restore);
  }

  function set(some) {
    for (const [name, value] of Object.entries(some)) {
      const field = form.elements[name];
      field[field.type === "checkbox" ? "checked" : "value"] = value;
    }
    carryRelease(document);
    changed();
  }

  // `draw` gets the fields' values, and whether all were understood. `others` may understand more.
  function bind(draw, others = {}) {
    [update, readers] = [draw, others];
  }

  document.addEventListener("DOMContentLoaded", start);
  Object.assign(window.canitorch, { bind, set });
})();
