// A case's page, for the reader's release. Python wrote each variant, and this only picks.
(function () {
  "use strict";

  const { bind, place, site, timelines } = window.canitorch;
  const variants = new Map([...document.querySelectorAll("#run-one code, .yours")].map((each) => [each, each.textContent]));
  const cellOf = (anchor) => /^(\w+)-(cpu|cuda)-(.+)$/u.exec(anchor ?? "")?.slice(1) ?? [];

  // Shows those that hold the release, and else the one that names none.
  function pick(parent, release) {
    const own = [...parent.children].filter((each) => each.dataset.on && timelines.holds(each.dataset.on, release));
    for (const each of parent.children) each.hidden = own.length ? !own.includes(each) : "on" in each.dataset;
    for (const [each, text] of variants) {
      if (parent.contains(each) && text.includes("RELEASE")) each.textContent = text.replace("RELEASE", release);
    }
  }

  function update({ release }) {
    const linked = cellOf(place.target())[2];
    for (const parent of document.querySelectorAll(".by-release")) pick(parent, (parent.id === "run-one" && linked) || release);
    for (const each of document.querySelectorAll(".outcome[data-on]")) each.classList.toggle("mine", timelines.holds(each.dataset.on, release));
    timelines.markMine(document.querySelector(".checks"), site.builds, release);
  }

  // Each release of each check has an address, like #test_it-cpu-2.1.0.
  window.canitorch.locate = (anchor) => {
    if (anchor.startsWith("fix-")) return document.getElementById(anchor.replace("fix-", "avoid-"));
    const [check, device, torch] = cellOf(anchor);
    const outcomes = document.getElementById(check)?.querySelectorAll(`.outcome[data-device=${device}]`) ?? [];
    return [...outcomes].find((each) => timelines.holds(each.dataset.on, torch));
  };

  // A badge is pasted into another site, so it needs this one's whole address.
  for (const code of document.querySelectorAll(".badge code")) {
    code.textContent = code.textContent.replace(/(?<=\]\()[^)]+/g, (path) => new URL(path, new URL("..", location)));
  }
  document.querySelector(".checks").addEventListener("click", (event) => {
    const anchor = timelines.anchorAt(event);
    if (anchor) location.hash = encodeURIComponent(anchor);
  });
  bind(update);
})();
