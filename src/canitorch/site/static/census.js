// Draws the census's histories. In its tables, a history is [[first column, number of a value], ...].
window.canitorch.census = (function () {
  "use strict";

  const { element, labelOf, spelling } = window.canitorch;
  // How each state of a name and each status of a call is drawn, and what it is called.
  const LOOKS = {
    present: ["ok", "present"],
    deprecated: ["warns", "deprecated"],
    removed: ["error", "removed"],
    missing: ["absent", "not yet"],
    taken: ["ok", "taken"],
    refused: ["error", "refused"],
    "no-name": ["absent", "no such name"],
    works: ["ok", "works"],
    fails: ["error", "fails"],
    crash: ["crash", "crash"],
    timeout: ["timeout", "timeout"],
    absent: ["absent", "absent"],
    "no-gradient": ["absent", "no grad"],
    "forward-fails": ["absent blocked", "forward fails"],
    unknown: ["not-run", "not known"],
    unmeasured: ["not-run", "not run"],
  };
  const WITHOUT_GPU = {
    works: ["without-gpu no-error", "no error"],
    fails: ["without-gpu raises", "raises"],
    "forward-fails": ["without-gpu no-error blocked", "forward raises"],
    absent: ["not-run", "absent"],
    "no-gradient": ["not-run", "no grad"],
  };

  function lookOf(state, isWithoutGpu) {
    return (isWithoutGpu && WITHOUT_GPU[state]) || LOOKS[state];
  }

  function deviceName(device) {
    return device.toUpperCase().replace("-WITHOUT-", " without a ");
  }

  function valueAt(sheet, history, torch) {
    const column = sheet.columns.indexOf(torch);
    return column < 0 ? null : sheet.values[history.findLast(([start]) => start <= column)[1]];
  }

  // One pass of one call, as {state, message}.
  function passOf(sheet, history, torch, pass) {
    if (!sheet.hardware[torch]) return { torch, state: "unmeasured" };
    const [state, message, result, backward, backwardMessage] = valueAt(sheet, history, torch);
    if (pass !== "backward" || state === "unknown" || state === "absent") return { torch, state, message, result };
    if (state !== "works") return { torch, state: "forward-fails", message };
    return { torch, state: backward ?? "no-gradient", message: backwardMessage };
  }

  // Neighbours with one state fold. A build outside the matrix stands alone.
  function ranges(cells) {
    const folded = [];
    for (const { torch, state, message } of cells) {
      if (folded.at(-1)?.state !== state || !/^[\d.]+$/.test(torch)) folded.push({ state, releases: [], messages: new Set() });
      folded.at(-1).releases.push(torch);
      if (message) folded.at(-1).messages.add(message);
    }
    return folded;
  }

  function strip(cells, release, isWithoutGpu) {
    const draw = ({ state, releases, messages }) => {
      const [[className, word], label] = [lookOf(state, isWithoutGpu), labelOf(releases)];
      const title = [`${label}: ${word}`, ...[...messages].slice(-3)].join("\n");
      const isGap = state === "unmeasured";
      const words = (isGap ? [word, label] : [word]).map((each) => element("i", {}, ` ${each}`));
      const drawn = element("span", { className, title }, element("b", {}, !isGap && label), ...words);
      drawn.classList.toggle("mine", releases.includes(release));
      drawn.classList.toggle("labelled", !isGap);
      drawn.style.setProperty("--n", releases.length);
      return drawn;
    };
    return element("span", { className: "strip" }, ...ranges(cells).map(draw));
  }

  // The names that fit the text, the closest first.
  function find(names, text) {
    const [name = ""] = spelling.formsOf(text);
    const distance = (each) => ([name, `torch.${name}`].includes(each) ? 0 : each.toLowerCase().endsWith(`.${name.split(".").at(-1).toLowerCase()}`) ? 1 : 2);
    return names.filter(spelling.filterFor(text)).map((each) => [distance(each) * 1000 + each.length, each]).sort((a, b) => a[0] - b[0]).map(([, each]) => each);
  }

  return { deviceName, find, lookOf, passOf, ranges, strip, valueAt };
})();
