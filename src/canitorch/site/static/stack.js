// The install page: a form, and one command as its answer.
(function () {
  "use strict";

  const { bind, cardIn, element, installAnswer, installs, paragraph, set } = window.canitorch;
  const { driver, platform } = document.getElementById("page").elements;

  function choice({ torch }, best) {
    const onclick = () => set({ release: torch });
    return element("button", { type: "button", ariaPressed: String(torch === best?.torch), onclick }, torch);
  }

  async function update(values, isUnderstood) {
    const misread = { fitting: [], parts: [paragraph("advice", "Write the driver like 535.104, as nvidia-smi gives it.")] };
    const { best, fitting, parts } = driver.checkValidity() ? installAnswer(await installs(), { ...values, driver: values.driver.trim() }) : misread;
    const choices = document.querySelector(".choices");
    const hadFocus = choices.contains(document.activeElement);
    document.getElementById("fitting").hidden = !isUnderstood;
    document.getElementById("install").replaceChildren(...parts);
    document.getElementById("others").hidden = !fitting.length;
    choices.replaceChildren(...fitting.map((each) => choice(each, best)));
    if (hadFocus) choices.querySelector("[aria-pressed=true]")?.focus();
  }

  // A GPU's name may tell the platform too.
  function gpu(name) {
    const card = cardIn(name, true);
    if (card?.platform) platform.value ||= card.platform;
    return card?.capability;
  }

  bind(update, { gpu });
})();
