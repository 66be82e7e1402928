// Ranks cases for a paste or a few words. The twin of why/ranking.py.
window.canitorch.rank = function (reader, query) {
  "use strict";

  const { format, rankByWords } = window.canitorch;
  const { around, find, holds, loose, stems, wordsOf } = reader;
  const { messages: cases, rules } = reader.index;
  const { doubts, limits, scores } = rules;
  const bestFirst = (hits) => hits.sort((a, b) => (a.by === "warning") - (b.by === "warning") || b.score - a.score);

  function messageHits(entry) {
    const isWhole = entry.messages.includes(query.message);
    return entry.patterns.flatMap((pattern) => {
      const text = pattern.weak ? query.exact : query.loose;
      const start = find(pattern.pieces, text);
      if (start < 0) return [];
      const [context, message] = [around(text, start), ` ${pattern.pieces.join(" ")} `].map((each) => each.toLowerCase());
      const terms = entry.terms.filter((term) => context.includes(term) && !message.includes(term)).length;
      if (pattern.weak && !terms && !isWhole) return [];
      const score = pattern.pieces.join("").length + scores.term * terms + scores["whole message"] * isWhole;
      const by = pattern.warning ? "warning" : pattern.weak ? "generic-message" : "message";
      return [{ case: entry.case, by, score, pattern, terms }];
    });
  }

  function byFragment() {
    const fragment = loose(query.namesAnException ? reader.exact(query.question) : query.message);
    if (wordsOf(fragment).length < 4 || wordsOf(fragment).length > limits.query || stems(fragment).length < 2) return [];
    const hasIt = (piece) => ` ${piece.trim()} `[query.hasFailure ? "startsWith" : "includes"](fragment);
    const hits = cases.flatMap((entry) => {
      const holders = entry.patterns.filter((pattern) => !pattern.weak && pattern.pieces.some(hasIt));
      return holders.length ? [{ case: entry.case, by: "fragment", score: holders.length, pattern: holders[0] }] : [];
    });
    return hits.length <= limits.rare ? bestFirst(hits) : [];
  }

  function innermostTorchFunction() {
    const frame = [...query.excerpt.matchAll(new RegExp(rules.frame, "g"))].at(-1);
    if (!frame || !holds("in_torch", frame[1])) return "";
    const name = frame[2].split(".").at(-1).replace(/^_+|_+$/g, "");
    return /^[A-Za-z]\w*$/.test(name) && !rules.plumbing.includes(name) ? name : "";
  }

  function judged(hits) {
    const name = hits.length ? innermostTorchFunction() : "";
    const meets = (hit) => cases.find((each) => each.case === hit.case).names.includes(name.replaceAll("_", "").toLowerCase());
    const errors = hits.filter((hit) => hit.by !== "warning");
    const elsewhere = errors.filter((hit) => !meets(hit));
    const isCommon = ({ by, pattern, terms }) =>
      !terms && (by === "generic-message" || (pattern && holds("common", loose(pattern.pieces.join(" ")))));
    const doubtOf = (hit) =>
      elsewhere.includes(hit) ? format(doubts.elsewhere, { function: name }) : doubts[isCommon(hit) ? "generic-message" : hit.by];
    return hits
      .filter((hit) => elsewhere.length === errors.length || !elsewhere.includes(hit))
      .map((hit) => ({ ...hit, doubt: doubtOf(hit) ?? null, isWeak: elsewhere.includes(hit) || isCommon(hit) }));
  }

  if (holds("no checkpoint", query.exact)) return { hits: [], near: [], warnings: [] };
  const byMessage = bestFirst(cases.flatMap((entry) => bestFirst(messageHits(entry)).slice(0, 1)));
  const isVague = holds("generic", loose(query.message));
  let hits = query.hasFailure && byMessage[0]?.by === "warning" ? [] : byMessage;
  if (!hits.length && !isVague) hits = byFragment();
  const isQuestion = query.isShort && !(query.namesAnException && (hits.length || isVague));
  const worded = isQuestion ? rankByWords(reader, query.question) : [];
  if (!hits.length && !query.hasFailure) {
    const sure = worded.filter((each) => each.isSure && (each.hasKeyword || !isVague));
    hits = sure.map((each) => ({ case: each.case, by: "words", score: each.score }));
  }
  hits = judged(hits.slice(0, limits.matches));
  const least = wordsOf(query.exact).length > limits["few words"] ? limits["share to be near"] : 0;
  const near = worded.filter((each) => each.share >= least && !query.hasFailure && !hits.some((hit) => hit.case === each.case));
  const unheeded = hits.length ? [] : byMessage.slice(0, limits.matches);
  return { hits, near: near.map((each) => each.case), warnings: unheeded.map((each) => each.case) };
};
