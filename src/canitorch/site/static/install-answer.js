// The one command for a set-up, as `canitorch stack` gives it, and the releases that fit.
"use strict";

window.canitorch.installAnswer = function ({ builds, command, data, hasPython, isFirstChoice, platformOf }, { gpu, release, ...others }) {
  const { codeBlock, format, paragraph } = window.canitorch;
  const setup = { ...others, card: gpu };
  const conflict = data.conflicts[`${setup.card} ${setup.platform}`];
  const platformName = data.platform_names[platformOf(setup)];

  // With only a Python named, any platform's wheel will do.
  function fit(torch) {
    const hasWheel = (platform) => builds({ platform }, torch).some((each) => each.place === "default" && hasPython(setup, each));
    const isOpen = setup.python && !(setup.platform || setup.card || setup.driver);
    const platform = isOpen ? Object.keys(data.builds[torch]).find(hasWheel) : setup.platform;
    const build = builds({ ...setup, platform }, torch).find((each) => hasPython(setup, each) && (!setup.driver || setup.card || each.cuda));
    return build && { ...build, platform: platformOf({ ...setup, platform }) };
  }

  function whyNone(hasOthers) {
    if (conflict) return `That GPU and ${platformName} conflict: ${conflict}.`;
    if (data.jetsons.includes(setup.card)) return format(data.for_jetson, { card: "that Jetson" });
    const wishes = [setup.python && `Python ${setup.python}`, setup.card && "that GPU", setup.driver && `driver ${setup.driver}`].filter(Boolean);
    const what = `No build${hasOthers ? ` of torch ${release}` : ""} for ${platformName}`;
    return wishes.length ? `${what} fits ${wishes.join(" and ")}${wishes.length > 1 ? " together" : ""}.` : `${what} is known.`;
  }

  const fitting = conflict ? [] : Object.keys(data.builds).map(fit).filter(Boolean).reverse();
  const wanted = fitting.filter((each) => !release || each.torch === release);
  const best = wanted.find((each) => isFirstChoice(setup, each)) ?? wanted[0];
  if (!best) return { fitting, parts: [paragraph("advice", whyNone(fitting.length))] };
  const heading = `Install torch ${best.torch} on ${data.platform_names[best.platform]} with Python ${setup.python || best.python_range}:`;
  const remarks = (setup.platform ? best.remarks : best.remarks_anywhere).map((each) => paragraph("remark", each));
  return { best, fitting, parts: [paragraph("advice", heading), codeBlock(command(setup, best), "the install command"), ...remarks] };
};
