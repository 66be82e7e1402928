// Where the reader is on a page, kept after the # of its address: the target of a link, the folds
// that they opened or shut, and how far they scrolled.
window.canitorch.place = (function () {
  "use strict";

  const AT_THE_TOP = 40; // pixels
  const SETTLED = 150; // milliseconds without scrolling
  const FRAMES_TO_DRAW = 4;
  let target, at, by, folds, restingAt, timer;

  // One without an id goes by its number in what holds it.
  function keyOf(fold) {
    const owner = fold.closest("[id]");
    return fold.id || `${owner.id}.${[...owner.querySelectorAll("details")].indexOf(fold)}`;
  }

  function foldsAround(inner) {
    const fold = inner?.closest?.("details");
    return fold ? [fold, ...foldsAround(fold.parentElement)] : [];
  }

  // A plain #id is a target alone.
  function read() {
    const written = location.hash.slice(1);
    const given = new URLSearchParams(written.includes("=") ? written : `to=${written.replaceAll("+", "%2B")}`);
    [target, at, by] = [given.get("to"), given.get("at"), Number(given.get("by")) || 0];
    const keys = (name) => (given.get(name) ?? "").split(",").filter(Boolean);
    folds = new Map([...keys("open").map((key) => [key, true]), ...keys("shut").map((key) => [key, false])]);
  }

  function hash(q) {
    const keys = (isOpen) => [...folds.keys()].filter((key) => folds.get(key) === isOpen).join(",");
    const parts = Object.entries({ q, to: target, open: keys(true), shut: keys(false), at, by }).filter(([, value]) => value);
    if (parts.length === 1 && target) return `#${encodeURIComponent(target)}`;
    return parts.length ? `#${String(new URLSearchParams(parts)).replaceAll("%2C", ",")}` : "";
  }

  // A page may know more targets than its ids, as `locate`.
  function markTarget() {
    const found = target && (window.canitorch.locate?.(target) ?? document.getElementById(target));
    document.querySelectorAll(".target").forEach((each) => each.classList.remove("target"));
    found?.classList?.add("target");
    foldsAround(found).forEach((fold) => (fold.open = true));
    return found;
  }

  function restoreFolds() {
    for (const fold of folds.size ? document.querySelectorAll("main details") : []) {
      fold.open = folds.get(keyOf(fold)) ?? fold.open;
    }
  }

  // Long lists get their real heights only once they are drawn, which moves the anchor again.
  async function scrollToAnchor(anchor) {
    for (let frame = 0; frame < FRAMES_TO_DRAW; frame++) {
      scrollBy(0, anchor.getBoundingClientRect().top + by);
      restingAt = scrollY;
      await new Promise(requestAnimationFrame);
    }
  }

  async function restore() {
    const found = markTarget();
    restoreFolds();
    const anchor = at && document.getElementById(at);
    if (anchor) await scrollToAnchor(anchor);
    else if (found) (found.closest(".story") ?? found).scrollIntoView();
    restingAt = scrollY;
  }

  // By the smallest thing near the top that has an id, since a page's height varies.
  function notePosition() {
    const points = [10, 70, 130].flatMap((y) => document.elementsFromPoint(innerWidth / 2, y));
    const owners = points.map((each) => each.closest("main [id], main")).filter(Boolean);
    const [anchor] = scrollY > AT_THE_TOP ? owners.sort((a, b) => a.offsetHeight - b.offsetHeight) : [];
    // From the top too, the target must not pull the reader back.
    [at, by] = anchor ? [anchor.id, -Math.round(anchor.getBoundingClientRect().top)] : [target && "top", 0];
    restingAt = scrollY;
  }

  // Calls `changed` whenever the address should be written anew.
  function watch(changed) {
    const settle = () => {
      if (restingAt === undefined || scrollY === restingAt) return;
      notePosition();
      changed();
    };
    history.scrollRestoration = "manual";
    addEventListener("scroll", () => {
      clearTimeout(timer);
      timer = setTimeout(settle, SETTLED);
    });
    document.addEventListener("click", (event) => {
      const fold = event.target.closest("main summary")?.parentElement;
      settle();
      if (!fold || event.target.closest("a")) return;
      if (fold.name) document.getElementsByName(fold.name).forEach((each) => folds.delete(keyOf(each)));
      folds.set(keyOf(fold), !fold.open);
      changed();
    });
  }

  // What was opened for it stays open.
  function leaveTarget() {
    for (const fold of foldsAround(document.querySelector(".target"))) folds.set(keyOf(fold), fold.open);
    target = null;
    markTarget();
  }

  // Following a link within the page leaves the folds as they are, but for those on its way.
  function follow() {
    const before = [...folds].filter(([, isOpen]) => isOpen);
    read();
    if (!location.hash.includes("=")) folds = new Map(before.filter(([key]) => !document.getElementById(key)?.name));
  }

  read();
  return { follow, hash, isOpen: (key) => folds.get(key), leaveTarget, restore, restoreFolds, target: () => target, watch };
})();
