// Resolves a name on each release from the census's own entries.
// The twin of subjects/names/resolving.py, and of answers/api/naming.py.
window.canitorch.names = (function () {
  "use strict";

  const { describe, load, own } = window.canitorch;
  const packageOf = (name) => name.split(".")[0];
  const ownerOf = (name) => name.split(".").slice(0, -1).join(".");
  const lastOf = (name) => name.split(".").at(-1);
  const works = ({ state }) => state === "present" || state === "deprecated";
  const takes = (each, keyword) => works(each) && Boolean(each.arguments?.defaults.some(([name]) => name === keyword));
  const isGone = ({ state }) => state === "removed" || state === "missing";
  const unknown = (message) => ({ state: "unknown", message });

  async function entryOf(census, column, key) {
    const shard = [...ownerOf(key)].reduce((sum, each) => sum + each.codePointAt(0), 0) % census.shards;
    const { names, values } = await load(`entries/${shard}`);
    return values[own(names, key)?.findLast(([start]) => start <= column)[1]];
  }

  async function followed(place, entry, entries) {
    const target = entry.alias && (await entries(entry.alias));
    if (!target) return [place, entry];
    const remark = entry.state === "present" ? {} : { state: entry.state, message: entry.message };
    return [entry.alias, { ...target, needs_import: entry.needs_import, ...remark }];
  }

  async function resolve(census, name, entries) {
    let [home, ...parts] = name.split(".");
    let [entry, needsImport] = [await entries(home), false];
    if (!entry) return unknown(census.not_looked_at);
    for (const part of parts) {
      if (entry.kind === "module" && ["removed", "unknown"].includes(entry.state)) break;
      const places = [home, ...(entry.bases ?? [])].map((owner) => `${owner}.${part}`);
      const found = await Promise.all(places.map(entries));
      const at = found.findIndex(Boolean);
      const hasMembers = ["module", "class"].includes(entry.kind) || (entry.importable && !home.includes("._"));
      const isClosed = hasMembers && !entry.open && !/^__.*__$/.test(part);
      if (at < 0) return isClosed ? { state: "missing" } : unknown(census.not_looked_at);
      [home, entry] = await followed(places[at], found[at], entries);
      needsImport ||= Boolean(entry.needs_import);
    }
    return { ...entry, home, needsImport, onlyRaises: entry.state === "removed" && entry.kind !== "module" };
  }

  async function resolveModule(census, name, entries) {
    const entry = await entries(name);
    if (entry?.importable) {
      const isHidden = entry.kind !== "module" && !entry.alias;
      return isHidden ? { state: "present", home: name } : { state: entry.state, home: entry.alias ?? name };
    }
    if (!name.includes(".")) return unknown(census.not_looked_at);
    const parent = await resolveModule(census, ownerOf(name), entries);
    if (!works(parent)) return parent;
    return parent.home === ownerOf(name) ? { state: "missing" } : unknown(census.not_looked_at);
  }

  // What the name is on each known release, and then on each other build.
  async function history(name, follow = resolve) {
    const census = await load("census");
    const found = new Map([...census.known, ...census.other_builds].map((torch) => [torch, unknown(census.never_measured)]));
    let wasThere = false;
    for (const [column, torch] of (own(census.builds, packageOf(name)) ?? []).entries()) {
      const each = await follow(census, name, (key) => entryOf(census, column, key));
      found.set(torch, each.state === "missing" && wasThere ? { ...each, state: "removed" } : each);
      wasThere ||= works(each) && census.known.includes(torch);
    }
    return [...found].map(([torch, each]) => ({ ...each, torch, isMeasured: census.releases.includes(torch) }));
  }

  const measured = async (name, follow) => (await history(name, follow)).filter((each) => each.isMeasured);

  // difflib's ratio: twice the characters in matching blocks, out of all.
  function likeness(a, b) {
    const matching = (one, other) => {
      let [i, j, size] = [0, 0, 0];
      for (let p = 0; p < one.length; p++) {
        for (let q = 0; q < other.length; q++) {
          let n = 0;
          while (p + n < one.length && one[p + n] === other[q + n]) n++;
          if (n > size) [i, j, size] = [p, q, n];
        }
      }
      return size && size + matching(one.slice(0, i), other.slice(0, j)) + matching(one.slice(i + size), other.slice(j + size));
    };
    return (2 * matching(a, b)) / (a.length + b.length);
  }

  async function nearNames(name) {
    const [{ least_likeness: least, suggestions }, { names: all }] = await Promise.all([load("census"), load("public-names")]);
    const [owner, ending, sought] = [ownerOf(name), lastOf(name), lastOf(name).toLowerCase()];
    const byEnding = Map.groupBy(all, (each) => lastOf(each).toLowerCase());
    const endings = [...byEnding.keys()]
      .filter((each) => (2 * Math.min(each.length, sought.length)) / (each.length + sought.length) >= least)
      .map((each) => [likeness(each, sought), each])
      .filter(([ratio]) => ratio >= least)
      .sort((a, b) => b[0] - a[0] || (a[1] < b[1] ? 1 : -1))
      .slice(0, suggestions);
    const isElsewhere = (each) => lastOf(each) !== ending && !ownerOf(each).endsWith(owner);
    const nearer = (a, b) => a.split(".").length - b.split(".").length || (a < b ? -1 : 1);
    const found = endings.flatMap(([, each]) => byEnding.get(each).toSorted(nearer));
    return found.sort((a, b) => isElsewhere(a) - isElsewhere(b)).slice(0, suggestions);
  }

  // Returns {name}, or else {near}, which gives the near names.
  async function fullName(written) {
    const [census, forms] = [await load("census"), window.canitorch.spelling.formsOf(written)];
    if (!forms.length || !census.releases.length) return { near: async () => [] };
    for (const name of forms) {
      for (const each of Object.hasOwn(census.builds, packageOf(name)) ? [name] : census.owners.map((owner) => `${owner}.${name}`)) {
        const found = await measured(each);
        const isUnopened = found.at(-1).state === "unknown" && found.at(-1).kind === "module";
        if (isUnopened || found.some((on) => works(on) || on.onlyRaises) || found.every((on) => on.state !== "missing")) return { name: each };
      }
    }
    for (const name of (await keywordIn(written)) ? [] : forms) {
      const exact = (await nearNames(name)).filter((each) => each.endsWith(`.${name}`));
      if (exact.length === 1) return { name: exact[0] };
    }
    return { near: () => nearNames(forms[0]) };
  }

  // For a text that is no name: the keyword that it is, if any name takes that.
  async function keywordIn(written) {
    const { formsOf, keywordsIn } = window.canitorch.spelling;
    const [keyword] = [...formsOf(written), ...keywordsIn(written)];
    return keyword && !keyword.includes(".") && own(await load("takers"), keyword) ? keyword : null;
  }

  // As ranges of torch, which for a companion's name follow its own versions.
  function ranges(census, name, releases) {
    const [ofTorch, versions] = [describe(releases, census.known), own(census.versions, packageOf(name))];
    if (!versions || !releases.length) return ofTorch;
    const its = describe(releases.map((each) => versions[each]).filter(Boolean), [...new Set(Object.values(versions))]);
    return its ? `${packageOf(name)} ${its} (torch ${ofTorch})` : `torch ${ofTorch}`;
  }

  return { fullName, history, isGone, keywordIn, lastOf, likeness, measured, ownerOf, packageOf, ranges, resolveModule, takes, works };
})();
