// Explains a missing module, name or attribute. The twin of why/missing_names.py, old_wordings.py
// and name_fixes.py, whose patterns and sentences it gets.
window.canitorch.missingNames = function (rules, text, facts, prepared) {
  "use strict";

  const { patterns, sentences, old, short, bases, matmul, doctor } = rules;
  const { describe, format, load, names, own } = window.canitorch;
  const { isGone, lastOf, likeness, measured, ownerOf, packageOf, resolveModule, works } = names;
  const search = (pattern, message) => new RegExp(patterns[pattern]).exec(message);
  const searchOld = (pattern, message, name) => new RegExp(old[pattern].replace("{name}", name)).exec(message);
  const where = (history, test) => history.filter(test).map((each) => each.torch);

  function reworded(message) {
    const [imported, ofModule, ofTensor] = ["import", "module", "tensor"].map((each) => searchOld(each, message));
    const line = imported && searchOld("import line", text, imported[1]);
    if (line) return `cannot import name '${imported[1]}' from '${line[1]}'`;
    const use = ofModule && searchOld("use", text, ofModule[1]);
    if (use) return `module '${own(short, use[1]) ?? use[1]}${use[2]}' has no attribute '${ofModule[1]}'`;
    if (ofTensor && !searchOld("no tensor", text)) return `'torch.Tensor' object ${ofTensor[1]}`;
    const subclass = searchOld("subclass", message);
    return subclass ? `'${subclass[1]}' ${subclass[2]}` : message;
  }

  async function namesIn(message) {
    const [imported, ofModule, ofClass] = [search("import", message) ?? search("pickled", message), search("module attribute", message), search("class attribute", message)];
    if (imported || ofModule) return [imported ? `${imported[2]}.${imported[1]}` : `${ofModule[1]}.${ofModule[2]}`];
    if (!ofClass) return [];
    const written = ofClass[1] ?? ofClass[2];
    const owners = written.startsWith("torch.") ? [written] : own(await load("classes"), lastOf(written)) ?? [];
    return owners.filter((each) => `.${each}`.endsWith(`.${written}`)).map((each) => `${each}.${ofClass[3]}`);
  }

  async function historiesIn(message) {
    const module = search("module", message)?.[1];
    if (module) return [["module", module, await measured(module, resolveModule)]];
    return Promise.all((await namesIn(message)).map(async (name) => ["name", name, await measured(name)]));
  }

  async function changed(kind, name, history, message) {
    const census = await load("census");
    const [there, gone] = [where(history, works), where(history, isGone)];
    const lazy = history.filter((each) => works(each) && each.needsImport);
    if (message.includes("has no attribute") && lazy.at(-1)?.kind === "module") {
      const told = sentences["not imported"] + (gone.length ? sentences.gone : "");
      const summary = format(told, { name, lazy: describe(where(lazy, Boolean), census.known), gone: describe(gone, census.known) });
      return { kind: "module", name, works: there, summary, fixes: [] };
    }
    if (!there.length || !history.some((each) => isGone(each) && !each.onlyRaises)) return null;
    const ranges = { works: names.ranges(census, name, there), fails: names.ranges(census, name, gone) };
    const summary = format(sentences.presence, { name, ...ranges }) + (search("pickled", message) ? ` ${sentences.pickled}` : "");
    const found = { kind, name, works: there, summary };
    const failing = gone.includes(facts.torch) ? facts.torch : gone.at(-1);
    return { ...found, fixes: there.includes(facts.torch) ? [] : await fixesFor(census, found, failing, history.findLast(works).home) };
  }

  async function unchanged([kind, name, history], message) {
    const isTorchsTensor = name.startsWith("torch.Tensor.") && search("of torch", message + text);
    if (search("another cause", text) || (search("class attribute", message) && !isTorchsTensor)) return null;
    const there = where(history, works);
    if (!there.length || history.some(isGone)) return null;
    const isShadowed = facts.torch || (facts.python && !search("python of old torch", facts.python)) || search("as old as torch", name);
    const census = await load("census");
    const oldest = own(census.versions, packageOf(name))?.[there[0]] ?? ownerOf(there[0]);
    const values = { name, works: names.ranges(census, name, there), oldest, package: packageOf(name) };
    const summary = format(sentences[isShadowed ? "shadowed" : "older"], values);
    const upgrade = values.package === "torch" && !isShadowed ? [{ what: sentences.upgrade, command: `canitorch stack ${oldest}` }] : [];
    return { kind, name, works: [], summary, fixes: [...upgrade, { what: sentences.examine, command: doctor }] };
  }

  function attributesIn(message) {
    const [ofMatmul, setting, ofModule, ofClass] = ["matmul setting", "setting", "module attribute", "class attribute"].map((each) => search(each, message));
    if (ofMatmul || setting) return [ofMatmul ? `${matmul}.${ofMatmul[1]}` : setting[1]];
    if (ofModule || !ofClass) return ofModule ? [`${ofModule[1]}.${ofModule[2]}`] : [];
    const owner = (ofClass[1] ?? ofClass[2]).replace(/[13]d$/, "2d");
    return [owner, ...(search("in a module", text) ? ["Module"] : [])].map((each) => `${each}.${ofClass[3]}`);
  }

  async function ofAttribute(keys) {
    const found = keys.length && (await prepared("attribute-errors", keys));
    const census = found && (await load("census"));
    const lacking = found ? census.releases.filter((torch) => !found.works.includes(torch)) : [];
    if (!lacking.length) return found;
    const failing = lacking.includes(facts.torch) ? facts.torch : lacking.at(-1);
    return { ...found, fixes: await fixesFor(census, { ...found, name: "torch" }, failing) };
  }

  const led = (lead, found) => ({ ...found, summary: `${sentences[lead]} ${found.summary}` });

  async function ofAnySubclass(message) {
    const member = searchOld("any subclass", message)?.[1];
    for (const name of member ? bases.map((each) => `${each}.${member}`) : []) {
      const found = await changed("name", name, await measured(name), message);
      if (found) return led("subclass", found);
    }
    return null;
  }

  async function ofAnyModule(message) {
    const last = (searchOld("import", message) ?? searchOld("module", message))?.[1];
    if (!last || !searchOld("distinctive", last)) return null;
    const every = [...(await load("public-names")).names, ...(await load("lost-names")).names].filter((each) => lastOf(each) === last);
    for (const name of every.sort((a, b) => a.split(".").length - b.split(".").length || (a < b ? -1 : 1))) {
      const isImportable = (await measured(ownerOf(name))).some((each) => each.kind === "module");
      if (!isImportable) continue;
      const history = await measured(name);
      const found = (await changed("name", name, history, message)) || (ownerOf(name) === "torch" && (await unchanged(["name", name, history], "")));
      if (found) return led("no module", found);
    }
    return null;
  }

  async function fixesFor(census, found, failing, home) {
    const successors = await load("successors");
    const following = (own(successors, found.name) ?? own(successors, home)?.filter((each) => !each.command))?.find((each) => each.works_on.includes(failing));
    const fixes = following ? [{ what: following.what, command: following.command }] : await otherImport(census, found, failing);
    const later = found.works.filter((torch) => census.known.indexOf(torch) > census.known.indexOf(failing));
    const groups = [...Map.groupBy(later, ownerOf).values(), found.works.filter((torch) => !later.includes(torch))];
    const companions = census.companions.includes(packageOf(found.name)) ? [packageOf(found.name)] : null;
    const install = { releases: groups.flatMap((each) => each.toReversed()).join(" "), options: [], companions };
    return [...fixes, { what: sentences[fixes.length ? "or install" : "install"], command: JSON.stringify(install) }];
  }

  async function otherImport(census, { kind, name }, torch) {
    const line = new RegExp(`from ${name.replaceAll(".", "\\.")} import \\(? ?(\\w+(?:, \\w+)*)`).exec(text);
    const lost = kind === "module" ? name : ownerOf(name);
    const imported = kind === "module" ? line?.[1].split(", ") : text.includes("cannot import name") && [lastOf(name)];
    const namesakes = imported ? (await load("public-names")).names.filter((each) => lastOf(each) === imported[0]) : [];
    const homes = [...new Set([packageOf(lost), "torch"])].flatMap((owner) => namesakes.filter((each) => packageOf(each) === owner));
    const isThere = async (each, follow) => where(await measured(each, follow), works).includes(torch);
    for (const module of homes.map(ownerOf).sort((a, b) => likeness(b, lost) - likeness(a, lost))) {
      const has = await Promise.all([isThere(module, resolveModule), ...imported.map((each) => isThere(`${module}.${each}`))]);
      if (has.every(Boolean)) return [{ what: format(sentences.moved, { torch }), command: `from ${module} import ${imported.join(", ")}` }];
    }
    return [];
  }

  return async function (message) {
    const said = reworded(message);
    const histories = await historiesIn(said);
    const [first, ...others] = await Promise.all(histories.map((each) => changed(...each, said)));
    const found = first || (await ofAttribute(attributesIn(said))) || others.find(Boolean);
    return found || (histories.length && (await unchanged(histories[0], said))) || (said === message && ((await ofAnyModule(message)) || ofAnySubclass(message)));
  };
};
