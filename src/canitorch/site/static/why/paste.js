// Reads a paste by the rules in the index. The twin of why/matching.py, excerpts.py and paste.py.
window.canitorch.reader = function (index) {
  "use strict";

  const { own, plainRelease, site, withoutAccents } = window.canitorch;
  const { rules, versions } = index;
  const { limits } = rules;
  const rewritten = (steps, text) => steps.reduce((done, [from, to]) => done.replace(new RegExp(from, "g"), to), text);
  const holds = (rule, text) => new RegExp(rules[rule]).test(text);
  const wordsOf = (text) => text.split(" ").filter(Boolean);
  const exact = (text) => rewritten(rules.rewrites, ` ${withoutAccents(text)} `);
  const loose = (exactText) => exactText.replace(new RegExp(rules.number, "g"), "").toLowerCase();
  const plain = (text) => rewritten(rules.to_plain, text).trim();
  const around = (text, start) => text.slice(Math.max(0, start - limits.before), start + limits.after);

  function excerpt(text) {
    if (text.length <= limits.whole) return text;
    const places = new Map();
    for (const found of text.matchAll(new RegExp(rules.marker, "g"))) {
      const key = found[0].replace(/[0-9]+/g, "");
      if (!places.has(key)) places.set(key, found.index);
    }
    const starts = [...places.values()];
    const half = limits.passages / 2;
    const passages = [...starts.slice(0, half), ...starts.slice(half).slice(-half)].map((start) => around(text, start));
    return [text.slice(0, limits.ends), ...passages, text.slice(-limits.ends)].join("\n");
  }

  function unwrapped(text) {
    const lines = [];
    let width = 0;
    for (const line of text.split(/\r?\n/)) {
      lines.push(width ? lines.pop() + line : line);
      const isCut = width ? line.length === width : holds("exception", line);
      width = isCut && line.length >= limits["narrowest terminal"] ? line.length : 0;
    }
    return lines.join("\n");
  }

  function stems(exactText) {
    const spaced = exactText.toLowerCase().replaceAll("_", " ");
    const stemmed = wordsOf(spaced.replace(new RegExp(rules.crash, "g"), "crash"))
      .filter((word) => !rules.stop_words.includes(word))
      .map((word) => word.replace(new RegExp(rules.suffix), ""))
      .map((stem) => own(rules.synonyms, stem) ?? stem);
    return [...new Set(stemmed)];
  }

  function find(pieces, text) {
    let start = text.indexOf(pieces[0]);
    while (start >= 0 && !follow(pieces, text, start)) start = text.indexOf(pieces[0], start + 1);
    return start;
  }

  function follow(pieces, text, position) {
    for (const piece of pieces) {
      const offset = text.slice(position, position + limits.gap + piece.length).indexOf(piece);
      if (offset < 0) return false;
      position += offset + piece.trimEnd().length;
    }
    return true;
  }

  function queryOf(text) {
    const words = exact(text);
    const parts = text.split(new RegExp(rules.exception));
    return {
      excerpt: text,
      exact: words,
      loose: loose(words),
      message: words.replace(new RegExp(rules.exception_type), ""),
      hasFailure: holds("failure", words),
      question: parts.at(-1),
      namesAnException: parts.length > 1,
      isShort: wordsOf(words).length <= limits.query,
    };
  }

  function errorMessages(text) {
    const starts = [...text.matchAll(new RegExp(rules.exception, "g"))].map((each) => each.index + each[0].length);
    const from = (start) => text.slice(start, start + limits["error length"]);
    return [...new Set((starts.length ? starts : [0]).slice(0, limits.errors).map(from))];
  }

  function statedVersions(query) {
    const known = index["naming a release"].join(" ").replace(/\s+/g, " ");
    const isUsers = ({ 0: whole, groups: { before = "", after = "" } }) => {
      const alone = whole.slice(before.length, whole.length - after.length);
      const isQuoted = (before && known.includes(before + alone)) || (after && known.includes(alone + after));
      return !isQuoted && !new RegExp(versions.history, "i").test(before);
    };
    const text = query.excerpt.replace(new RegExp(rules.rewrites[0][0], "g"), "");
    const mentions = [...text.matchAll(new RegExp(versions.stated, "gi"))].slice(0, limits.mentions);
    const stated = [...new Set(mentions.filter(isUsers).map((each) => each.groups.version))];
    if (stated.length || query.hasFailure || !query.isShort) return stated;
    const bare = [...query.excerpt.trim().matchAll(new RegExp(versions.bare, "gi"))];
    return bare.map((each) => each[1].replace(/^v/, "")).filter((each) => onlyRelease([each]));
  }

  function onlyRelease(stated) {
    const precise = stated.filter((version) => !stated.some((each) => each.startsWith(`${version}.`)));
    return (precise.length === 1 && own(site.releases, plainRelease(precise[0]))) || null;
  }

  return { around, errorMessages, exact, excerpt, find, holds, index, loose, onlyRelease, plain, queryOf, statedVersions, stems, unwrapped, wordsOf };
};
