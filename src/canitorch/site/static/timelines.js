// The ranges of a line, each as wide as its releases on the axis that all lines share.
window.canitorch.timelines = (function () {
  "use strict";

  const { site } = window.canitorch;

  function rangesIn(parent) {
    return [...parent.querySelectorAll(".line[data-device]")].flatMap((line) => {
      let end = 0;
      return [...line.lastElementChild.children].map((span) => {
        const builds = site.builds.slice(end, (end += Number(span.style.getPropertyValue("--n"))));
        return { span, device: line.dataset.device, builds, tags: span.dataset.is.split(" ") };
      });
    });
  }

  // Draws a frame around one column of all the lines in `parent`.
  function markMine(parent, builds, release) {
    parent.style.setProperty("--mine", builds.indexOf(release));
    parent.classList.toggle("has-mine", builds.includes(release));
  }

  // The place on a case's page that tells of the release under a click.
  function anchorAt({ target, clientX }) {
    const span = target.closest(".ranges > [data-is]");
    if (!span) return null;
    const { check } = span.closest("[data-check]").dataset;
    const { left, width } = span.parentElement.getBoundingClientRect();
    const { builds, device, tags } = rangesIn(span.closest("[data-check]")).find((each) => each.span === span);
    const under = site.builds[Math.floor(((clientX - left) / width) * site.builds.length)];
    return tags.includes("reported") ? `${check}-reported` : `${check}-${device}-${builds.includes(under) ? under : builds[0]}`;
  }

  // Whether positions such as "3-10 14" hold that build.
  function holds(positions, torch) {
    const at = site.builds.indexOf(torch);
    return positions.split(" ").map((run) => run.split("-").map(Number)).some((ends) => ends[0] <= at && at <= ends.at(-1));
  }

  return { anchorAt, holds, markMine, rangesIn };
})();
