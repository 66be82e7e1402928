// From a paste to all that `canitorch why` says of it. The twin of why/answer.py.
window.canitorch.why = async function (pasted, chosen) {
  "use strict";

  const { explainError, fitting, installs, load, own, rank, signs } = window.canitorch;
  const index = await load("search");
  const reader = window.canitorch.reader(index);

  // The twin of why/frames.py.
  function callerOf(name, text) {
    const { frame, installed, standard, between, distributions } = index.frames;
    const frames = /packages|Failed to import/.test(text) ? [...text.slice(-20000).matchAll(new RegExp(frame, "g"))] : [];
    const owners = frames.flatMap(({ groups: { path = "", lazy } }) => new RegExp(installed).exec(path)?.[1] ?? lazy ?? (new RegExp(standard, "i").test(path) ? [] : ""));
    const caller = owners.findLast((each) => ![name.split(".")[0], ...between].includes(each));
    return caller ? own(distributions, caller) ?? caller : null;
  }

  function nextStepFor(text, release) {
    const steps = index.census["next steps"];
    const step = steps.find((each) => new RegExp(each.if).test(text));
    const caller = (step ?? steps.at(-1)) === steps.at(-1) && callerOf("torch", text);
    if (!Object.values(index.frames.distributions).includes(caller)) return step?.say;
    return index.census.sentences["in a library"].replaceAll("{package}", caller).replace("{torch}", release || "RELEASE");
  }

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
    const isExplained = Boolean(census || (best && !best.doubt));
    return {
      library: !stack && isExplained ? callerOf(census?.name ?? "torch", query.excerpt) : null,
      mayBeOfALibrary: !stack && !isExplained && query.hasFailure,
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
      best: story ? { ...best, cause: story.cause, ...fitting(reader, query, best, story, release, !chosen) } : null,
      nextStep: nextStepFor(query.excerpt, release),
    };
  }

  const isFound = ({ matches, stack, census }) => matches.length || stack || census;
  const read = reader.excerpt(pasted);
  const [answer, joined] = [await answerTo(reader.queryOf(read)), reader.unwrapped(read)];
  if (isFound(answer) || joined === read) return answer;
  const second = await answerTo(reader.queryOf(joined));
  return isFound(second) ? second : answer;
};
