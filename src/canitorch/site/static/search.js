// The front page's box. What answers a question is loaded only when there is one.
(function () {
  "use strict";

  const { bind, counted, load, loadScripts, table } = window.canitorch;
  const SCRIPTS = [
    ...["spelling", "gpus", "names", "installs", "install-answer", "library-answer", "leads", "answer-cards"],
    ...["paste", "words", "ranking", "fitting", "signs", "missing-names", "census-errors", "answer"].map((each) => `why/${each}`),
  ];
  const MAX_NEAR = 20;
  const HOW_FOUND = {
    message: "recorded this message",
    "generic-message": "recorded this message in the same functions",
    warning: "recorded this warning",
    fragment: "recorded a message with this text",
    words: "matched these words",
  };
  const box = document.getElementById("page").elements.q;
  const prepare = () => Promise.all([load("search"), loadScripts(...SCRIPTS)]);

  function inWords(matches, near) {
    if (!matches.length) return near.length ? `No close match: ${counted(near.length, "case")} with some of the words.` : "";
    return `${counted(matches.length, "case")}${near.length ? `, and ${near.length} near` : ""}. The first ${HOW_FOUND[matches[0].by]}.`;
  }

  async function search(text, values) {
    await prepare();
    const { drawAnswer, leads, why } = window.canitorch;
    const answer = await why(text, values.release);
    const cards = drawAnswer(answer, await leads(answer, values.release), table.byId);
    const near = answer.near.slice(0, MAX_NEAR);
    table.showFound(answer.matches.map((each) => each.case), near, { release: answer.release, unfold: values.unfold });
    document.getElementById("count").textContent = inWords(answer.matches, near);
    return cards;
  }

  async function update(values) {
    const text = values.q.trim();
    box.classList.toggle("pasted", text.includes("\n") || text.length > 80);
    if (!text) table.filter(values);
    document.getElementById("answer").replaceChildren(...(text ? await search(text, values) : []));
    document.body.classList.toggle("searching", Boolean(text));
  }

  box.addEventListener("focus", prepare);
  box.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && !event.shiftKey && !event.isComposing) event.preventDefault();
  });
  bind(update);
})();
