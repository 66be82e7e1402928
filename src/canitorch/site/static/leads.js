// The pages that a short question names: a set-up's, a library's, an API name's or a release's.
"use strict";

window.canitorch.leads = async function ({ reader, query, stated, census, facts }, mine) {
  const { address, cardIn, installAnswer, installs, libraryAnswer, load, names, own, plainRelease, site, spelling, withoutAccents } = window.canitorch;
  const MAX_NAMES = 2;
  const LOOKS_LIKE_CODE = /[a-z]\.[a-z]|\w_\w|[a-z][A-Z]|^[.@][a-z]|^[A-Z]\./;
  const { index } = reader;
  const text = withoutAccents(query.excerpt).trim();
  const words = text.split(/[\s,]+/);
  const releaseIn = (written) => own(site.releases, plainRelease(written));
  const torch = releaseIn(/\b(?:py)?torch[ =]*(\d\S*)/i.exec(text)?.[1] ?? "");

  function ofReleases() {
    const named = [...new Set([...stated, ...(words.length <= 3 && stated.length ? words : [])].map(releaseIn).filter(Boolean))];
    const inOrder = [...new Set(words.map(releaseIn))].filter((each) => named.includes(each));
    const [from, to] = inOrder.length > 1 ? inOrder : named;
    if (to && site.pages.upgrade) return [{ href: address("upgrade.html", { from, to }), name: `From ${from} to ${to}`, what: "what breaks, and what changes silently" }];
    return from && site.pages.releases ? [{ href: `releases/${from}.html`, name: `torch ${from}`, what: "its news, and what goes with it" }] : [];
  }

  // L2 and T4 are GPUs too, but only alone or beside another word of a set-up.
  async function ofSetup() {
    const pairs = words.flatMap((word, at) => [word + (words[at + 1] ?? ""), word]).map((each) => each.toLowerCase().replace(/[\W_]/g, ""));
    const spelt = pairs.map((each) => Object.keys(index.platforms).find((name) => new RegExp(`^(?:${index.platforms[name]})$`).test(each))).find(Boolean);
    const platform = facts.platform ?? spelt ?? (/\b(mac(os|book)?|m[1-5] (pro|max|ultra))\b/i.test(text) ? "macos-arm64" : undefined);
    const python = /\b(?:python|py) ?3\.?(\d{1,2})\b/i.exec(text)?.[1];
    const installer = /\b(conda|uv)\b/i.exec(text)?.[1].toLowerCase();
    const card = cardIn(text, true);
    const isGpu = card && (words.length === 1 || platform || python || /\d{3}/.test(card.words) || facts.gpu);
    const isOnlySetup = (platform || python) && words.length <= 6 && !words.some((word) => LOOKS_LIKE_CODE.test(word));
    if (!site.pages.stack || !(isGpu || isOnlySetup)) return [];
    const driver = /\bdriver\D{0,10}(\d{3}(?:\.\d{1,3}){0,2})/i.exec(text)?.[1];
    const setup = { platform: platform ?? (isGpu && card.platform), gpu: isGpu && card.capability, python: python && `3.${python}`, driver, installer, release: torch };
    const { parts } = installAnswer(await installs(), setup);
    const name = isGpu ? card.words.toUpperCase().replace(/^([A-Z]{1,2}) /, "$1") : "Install";
    return [{ href: address("stack.html", setup), name, what: "the releases that fit, and their commands", more: parts }];
  }

  async function ofLibrary() {
    const library = words.map((word) => word.toLowerCase().replace(/[=<>].*/, "").replaceAll("_", "-")).find((each) => site.libraries.includes(each));
    if (!library) return [];
    const more = libraryAnswer(await load(`libraries/${library}`), library, torch ?? mine);
    return [{ href: address("libraries.html", { library, release: torch }), name: library, what: "its versions, by torch release", more }];
  }

  async function ofName(written) {
    const lead = (name, what, q = name) => ({ href: address("api.html", { q }), name, what });
    const { name, near } = await names.fullName(written);
    if (name === "torch" || (name && name === census?.name)) return [];
    if (name) {
      const history = await names.measured(name);
      const keyword = spelling.keywordsIn(written).find((each) => history.some((on) => names.takes(on, each)));
      const there = history.filter((each) => (keyword ? names.takes(each, keyword) : names.works(each))).map((each) => each.torch);
      const where = there.length ? `${keyword ? "taken" : "there"} on ${names.ranges(await load("census"), name, there)}` : "its history";
      return [lead(keyword ? `${name}(${keyword}=)` : name, where)];
    }
    const keyword = await names.keywordIn(written);
    if (keyword) return [lead(`${keyword}=`, "the names that take this keyword, and since when")];
    return words.length === 1 && LOOKS_LIKE_CODE.test(written) ? (await near()).slice(0, MAX_NAMES).map((each) => lead(each, "a near name")) : [];
  }

  // The whole question may spell one name. If not, some of its words may.
  async function ofNames() {
    if (!site.pages.api) return [];
    const whole = spelling.formsOf(text).length || spelling.keywordsIn(text).length ? await ofName(text) : [];
    const coded = words.filter((word) => words.length > 1 && /^[.@]?[A-Za-z_]/.test(word) && LOOKS_LIKE_CODE.test(word));
    return whole.length ? whole : (await Promise.all(coded.slice(0, MAX_NAMES).map(ofName))).flat();
  }

  function ofValues() {
    const sought = words.map((word) => word.toLowerCase().replaceAll("_", ""));
    const isTitled = index["value titles"].some((title) => sought.every((word) => word.length > 3 && title.split(/\W+/).includes(word)));
    return isTitled ? [{ href: address("values.html", { q: text }), name: text, what: "values that changed without an error" }] : [];
  }

  if (!query.isShort || query.hasFailure) return [];
  const answers = [...(await ofLibrary()), ...(await ofSetup())];
  return answers.length ? answers : [...(await ofNames()), ...ofValues(), ...ofReleases()];
};
