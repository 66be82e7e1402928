// What every script shares: elements, addresses, ranges, and data loaded on demand.
window.canitorch = (function () {
  "use strict";

  const SLOW = 400; // milliseconds
  const siteRoot = new URL("..", document.currentScript.src);
  const packed = {};
  const loads = new Map();
  let pending = 0;
  let timer;

  // Text is only ever appended as text.
  function element(tag, properties, ...children) {
    const made = Object.assign(document.createElement(tag), properties);
    made.append(...children.filter(Boolean));
    return made;
  }

  function script(path) {
    const src = new URL(`${path}.js`, siteRoot);
    return new Promise((onload, onerror) => document.head.append(element("script", { src, onload, onerror })));
  }

  async function unpacked(name) {
    await script(`data/${name}`);
    const bytes = Uint8Array.from(atob(packed[name]), (each) => each.charCodeAt(0));
    delete packed[name];
    return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
  }

  // A slow load says so, and one that failed is tried again with the next question.
  async function watched(name, start) {
    const say = (text) => (document.getElementById("loading").textContent = text);
    if (!pending++) timer = setTimeout(() => say("Loading…"), SLOW);
    try {
      const loaded = await start();
      if (pending === 1) say("");
      return loaded;
    } catch {
      loads.delete(name);
      clearTimeout(timer);
      say(`Could not load ${name}. Try again.`);
      throw new Error(`${name} did not load`);
    } finally {
      if (!--pending) clearTimeout(timer);
    }
  }

  function once(name, start) {
    if (!loads.has(name)) loads.set(name, watched(name, start));
    return loads.get(name);
  }

  const load = (name) => once(`data/${name}.js`, () => unpacked(name));
  const loadScripts = (...names) => Promise.all(names.map((name) => once(`static/${name}.js`, () => script(`static/${name}`))));

  function counted(number, noun) {
    return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
  }

  // As core/releases.py does: a range never spans a known release that is not a member.
  function describe(members, known) {
    const runs = [];
    known.forEach((torch, at) => {
      if (!members.includes(torch)) return;
      if (!members.includes(known[at - 1])) runs.push([]);
      runs.at(-1).push(torch);
    });
    return [...runs.map(labelOf), ...members.filter((each) => !known.includes(each))].join(", ");
  }

  function labelOf(releases) {
    return releases.length > 1 ? `${releases[0]}–${releases.at(-1)}` : releases[0];
  }

  // As --torch takes a release: as torch prints it, or as its tags are named.
  function plainRelease(written) {
    return written.trim().replace(/^v(?=\d)|(?<=\.\d+\.\d+)\.post\d+|[+ ](cpu|cu\d+)$/g, "");
  }

  // For tables whose keys a visitor types, such as "constructor".
  function own(table, key) {
    return Object.hasOwn(table, key) ? table[key] : undefined;
  }

  function format(template, values) {
    return template.replace(/\{(\w+)\}/g, (whole, name) => own(values, name) ?? whole);
  }

  function withoutAccents(text) {
    return text.normalize("NFKD").replace(/[\u0300-\u036f]/g, "");
  }

  // What was typed goes after the #, which no server sees.
  function address(page, { q, ...parameters } = {}, fragment = "") {
    const query = String(new URLSearchParams(Object.entries(parameters).filter(([, value]) => value)));
    const hash = q ? new URLSearchParams({ q }) : encodeURIComponent(fragment);
    return page + (query && `?${query}`) + (String(hash) && `#${hash}`);
  }

  const paragraph = (className, ...children) => element("p", { className }, ...children);
  const link = (href, ...children) => element("a", { href }, ...children);
  const message = (text) => element("pre", { className: "message" }, text);

  function codeBlock(text, name) {
    const button = element("button", { type: "button", className: "copy", ariaLabel: `Copy ${name}` }, "Copy");
    return element("div", { className: "code" }, element("pre", {}, element("code", {}, text)), button);
  }

  // Storage throws where the browser blocks it, and so does a history that is written too often.
  function unlessRefused(use) {
    try {
      use();
    } catch (error) {
      if (!(error instanceof DOMException)) throw error;
    }
  }

  document.documentElement.classList.add("js");
  unlessRefused(() => (document.documentElement.dataset.theme = localStorage.getItem("canitorch-theme") ?? ""));

  return {
    ...{ address, counted, describe, format, labelOf, own, plainRelease, unlessRefused, withoutAccents },
    ...{ codeBlock, element, link, message, paragraph },
    ...{ load, loadScripts, packed, siteRoot },
  };
})();
