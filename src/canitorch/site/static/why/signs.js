// Recognises an error around torch by the signs of why/signs/signs.yaml, and looks up the answer that
// `why` wrote for it. No rule about such an error is here.
window.canitorch.signs = (function () {
  "use strict";

  const { format, load, own } = window.canitorch;
  const product = (lists) => lists.reduce((done, list) => done.flatMap((some) => list.map((each) => [...some, each])), [[]]);

  function factsIn({ stack }, text, torch) {
    const search = (pattern) => new RegExp(pattern, "i").exec(text);
    const python = stack.pythons.map(search).find(Boolean)?.slice(1).find(Boolean);
    const gpu = search(stack.gpu)?.[0];
    const [platform, installer] = [stack.platforms, stack.installers].map((table) => table.find(([, pattern]) => search(pattern))?.[0]);
    const driver = search(stack.driver)?.[1];
    const local = torch && search(format(stack.local, { torch }))?.[1];
    return { torch, local, platform, python: python && `3.${python}`, card: gpu && window.canitorch.cardIn(gpu)?.capability, gpu, driver, installer: local && installer === "conda" ? null : installer };
  }

  function slotsIn(pattern, flags, text, most) {
    const found = [];
    for (const match of text.matchAll(new RegExp(pattern, flags))) {
      const groups = Object.entries(match.groups ?? {}).filter(([, value]) => value);
      if (found.push(Object.fromEntries(groups.map(([name, value]) => [name.replace(/\d+$/, ""), value]))) === most) break;
    }
    return found;
  }

  async function hashOf(text) {
    const digest = await crypto.subtle.digest("SHA-256", new TextEncoder().encode(text));
    return new DataView(digest).getUint32(0).toString(16).padStart(8, "0");
  }

  // The closest question that was asked. Only what is optional may be left out of it.
  function lookUp({ slots, runs, alike, questions, answers, texts }, required, optional) {
    const values = { ...optional, ...required };
    const candidates = slots.map((slot) => {
      const value = values[slot];
      if (slot === "torch" && runs) return [...runs.slice(0, runs.indexOf(value) + 1).reverse(), ""];
      const like = Object.entries(alike[slot] ?? {}).find(([, others]) => ` ${others} `.includes(` ${value} `));
      return [...(value ? [like?.[0] ?? value, `{${slot}}`] : []), ...(required[slot] ? [] : [""])];
    });
    const asked = product(candidates).find((each) => Object.hasOwn(questions, each.join("|")));
    const numbers = asked ? answers[own(questions, asked.join("|"))] : [];
    const [kind, summary, ...rest] = numbers.map((at) => texts[at] && format(texts[at], values));
    const fixes = rest.flatMap((what, at) => (at % 2 ? [] : [{ what, command: rest[at + 1] }]));
    return kind && { kind, summary, fixes };
  }

  async function explain({ stack }, text, facts) {
    for (const [at, { patterns, details, flags }] of stack.signs.entries()) {
      const found = [];
      if (!patterns.every((each) => found.push(slotsIn(each, flags, text, stack.readings)) && found.at(-1).length)) continue;
      const optional = Object.assign({}, facts, ...details.flatMap((each) => slotsIn(each, flags, text, 1)));
      for (const parts of product(found)) {
        const required = Object.assign({}, ...parts);
        if (required[stack.hashed] && !crypto.subtle) continue; // plain http has no hashing
        if (required[stack.hashed]) required[stack.hashed] = await hashOf(required[stack.hashed]);
        const advice = lookUp(await load(`signs/${at}`), required, optional);
        if (advice) return advice;
      }
    }
    return null;
  }

  return { explain, factsIn };
})();
