// Reads a name as people type it, by the table of answers/api/spellings.yaml.
window.canitorch.spelling = (function () {
  "use strict";

  const { own, site, withoutAccents } = window.canitorch;
  const { rewrites, keyword, modules, short, phrases } = site.names;
  const MAX_NAME = 200;

  function inFull(name) {
    const parts = name.split(".");
    if (parts.length > 1) parts[0] = own(modules, parts[0]) ?? parts[0];
    return [...parts.slice(0, -1), own(short, parts.at(-1).toLowerCase()) ?? parts.at(-1)].join(".");
  }

  // The names that it may stand for, the likeliest first.
  function formsOf(written) {
    let text = withoutAccents(written.slice(0, 2 * MAX_NAME)).trim().replace(/\s+/g, " ");
    for (const pattern of rewrites) text = new RegExp(pattern).exec(text)?.slice(1).join(".") ?? text;
    const words = (own(phrases, text.toLowerCase()) ?? text).split(" ").filter(Boolean);
    const capitalised = words.length > 1 ? [words.map((word) => word[0].toUpperCase() + word.slice(1)).join("")] : [];
    const joined = new Set([words.join("_"), words.join("."), ...capitalised]);
    return [...joined].filter((each) => each.length <= MAX_NAME && /^\w+(\.\w+)*$/.test(each)).map(inFull);
  }

  function keywordsIn(written) {
    return [...written.slice(0, 2 * MAX_NAME).trim().matchAll(new RegExp(keyword, "g"))].map(([, name]) => name);
  }

  // For a page's filter: a test of whether a text holds all the words, or the name that they spell.
  function filterFor(typed) {
    const simple = (text) => withoutAccents(text).toLowerCase().replaceAll("_", "");
    const words = simple(typed).split(/\s+/).filter(Boolean);
    const endings = formsOf(typed).filter((name) => simple(name) !== simple(typed.trim())).map((name) => simple(name.split(".").at(-1)));
    return (text) => {
      const plain = simple(text);
      return words.every((word) => plain.includes(word)) || endings.some((each) => new RegExp(`\\b${each}\\b`).test(plain));
    };
  }

  return { filterFor, formsOf, keywordsIn };
})();
