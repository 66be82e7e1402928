// From a paste to all that `canitorch why` says of it. The twin of why/answer.py.
window.canitorch.why = async function (pasted, chosen) {
  "use strict";

  const PARTS = ["installs", "why/fitting", "why/signs", "why/missing-names", "why/census-errors"];
  const { load } = window.canitorch;
  const [index] = await Promise.all([load("search"), ...PARTS.map((each) => load(`../static/${each}`))]);
  const { explainError, fitting, installs, rank, signs } = window.canitorch;
  const reader = window.canitorch.reader(index);

  async function answerTo(query) {
    const { hits, near, warnings } = rank(reader, query);
    const stated = reader.statedVersions(query);
    const release = chosen || reader.onlyRelease(stated);
    const [best] = hits;
    const isSettled = best && (best.by === "words" || !best.doubt);
    const text = reader.plain(query.excerpt);
    const facts = signs.factsIn(index, text, release);
    const stack = isSettled && best.by === "message" ? null : await signs.explain(index, text, facts);
    const census = isSettled || stack ? null : await explainError(reader, query, text, facts);
    for (const each of [stack, census]) {
      if (each?.fixes.length) each.fixes = (await installs()).settled(facts, each.fixes);
    }
    const story = best && !stack && (await load("repros"))[best.case];
    return {
      reader,
      query,
      facts,
      release,
      stated,
      stack,
      census,
      warnings,
      matches: stack ? [] : hits,
      near: stack || census ? [] : near,
      best: story ? { ...best, cause: story.cause, ...fitting(reader, query, best, story, release) } : null,
      nextStep: index["next steps"].find(([pattern]) => new RegExp(pattern).test(query.excerpt))?.[1],
    };
  }

  const isFound = ({ matches, stack, census }) => matches.length || stack || census;
  const read = reader.excerpt(pasted);
  const [answer, joined] = [await answerTo(reader.queryOf(read)), reader.unwrapped(read)];
  if (isFound(answer) || joined === read) return answer;
  const second = await answerTo(reader.queryOf(joined));
  return isFound(second) ? second : answer;
};
