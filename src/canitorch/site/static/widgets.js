// The theme's switch, the copy buttons, the hints and the key that leads to a search.
(function () {
  "use strict";

  const { element, unlessRefused } = window.canitorch;
  const root = document.documentElement;
  const hint = element("div", { className: "hint", hidden: true, ariaHidden: "true" });
  let hinted;

  function switchTheme() {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    unlessRefused(() => localStorage.setItem("canitorch-theme", root.dataset.theme));
  }

  async function copy(button) {
    const code = button.parentElement.querySelector("code");
    try {
      await navigator.clipboard.writeText(code.textContent);
      button.textContent = "Copied";
    } catch {
      getSelection().selectAllChildren(code); // plain http has no clipboard
      button.textContent = "Selected";
    }
    setTimeout(() => (button.textContent = "Copy"), 1500);
  }

  // A title shows late, and never to the keyboard. A page may give longer hints, as `hintOf`.
  async function showHint(event) {
    const cell = (hinted = event.target.closest?.(".ranges > *, .strip > *, td > .chip[title], .pair-grid > .chip"));
    if (cell?.title) [cell.ariaDescription, cell.title] = [cell.title, ""];
    const text = cell && (cell.ariaDescription ?? (await window.canitorch.hintOf?.(cell)) ?? cell.textContent);
    if (cell !== hinted) return;
    hint.hidden = !text;
    if (!text) return;
    hint.textContent = text;
    hint.style.left = 0;
    document.body.append(hint);
    const box = cell.getBoundingClientRect();
    const fitsBelow = box.bottom + hint.offsetHeight + 12 < innerHeight;
    const left = Math.min(event.clientX ?? box.left, root.clientWidth - hint.offsetWidth - 8);
    hint.style.left = `${Math.max(8, left)}px`;
    hint.style.top = `${fitsBelow ? box.bottom + 6 : box.top - hint.offsetHeight - 6}px`;
  }

  document.addEventListener("mouseover", showHint);
  document.addEventListener("focusin", showHint);
  document.addEventListener("scroll", () => (hint.hidden = true), true);
  document.addEventListener("click", ({ target }) => {
    if (target.matches(".theme")) switchTheme();
    if (target.matches(".copy")) copy(target);
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "Escape") hint.hidden = true;
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    const box = document.querySelector(".search [name=q]");
    if (box) box.focus();
    else document.querySelector(".to-search").click();
  });
})();
