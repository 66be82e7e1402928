// The changed values: all of them, those that began with one release, or those between two.
(function () {
  "use strict";

  const { bind, counted, findings, load, spelling } = window.canitorch;

  // As `canitorch values TO --from FROM`. Null where nothing was compared.
  async function asked({ from, to }) {
    const { releases, findings: all } = await load(from ? "value-pairs" : "values");
    const last = to || releases.at(-1);
    if (from) return [await findings.between(from, last), ` between ${from} and ${last}`, `${from} and ${last} were not both measured`];
    const began = releases.indexOf(to) > 0 ? all.filter((each) => each.release === to) : null;
    return to ? [began, ` began with ${to}`, `${to} was not measured against an older release`] : [all, ""];
  }

  async function update({ q, kind, audience, ...pair }, isUnderstood) {
    const [found, which, gap] = isUnderstood ? await asked(pair) : [[], ""];
    const fits = spelling.filterFor(q);
    const isChosen = (each) => [each.kind, ""].includes(kind) && [each.audience, ""].includes(audience);
    const shown = (found ?? []).filter((each) => isChosen(each) && fits([each.id, each.subject, each.names].join(" ")));
    const list = document.getElementById("findings");
    list.replaceChildren(...shown.map(findings.item));
    list.parentElement.hidden = !shown.length;
    const share = found?.length > shown.length ? `${shown.length} of ` : "";
    const told = found ? `${share}${counted(found.length, "finding")}${which}.` : `${gap}, so nothing is known.`;
    document.getElementById("count").textContent = isUnderstood ? told : "";
  }

  bind(update);
})();
