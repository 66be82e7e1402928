// From a GPU's name to its compute capability, by the table of subjects/installs/gpus.yaml.
"use strict";

window.canitorch.cardIn = function (text, isName = false) {
  const { cards, bare, on_arm } = window.canitorch.site.gpus;
  const number = isName && /^(?:(?:sm|compute|cc)[_ -]?(1?\d)\.?(\d)[af]?)$/i.exec(text.trim());
  if (number) return { capability: `${number[1]}.${number[2]}`, words: text };
  let words = (text.toLowerCase().match(/[a-z]+|\d+/g) ?? []).join(" ");
  for (const [family, numbers] of isName ? bare : []) {
    words = words.replace(new RegExp(`^((?:nvidia |geforce )*)(${numbers})\\b`), `$1${family} $2`);
  }
  for (const [card, capability] of cards) {
    const found = new RegExp(`\\b(?:${card})\\b`).exec(words);
    if (found && Array.isArray(capability)) return null; // several cards have that name
    if (found) return { capability, words: found[0], platform: new RegExp(`\\b(?:${on_arm})\\b`).test(words) && "linux-aarch64" };
  }
  return null;
};
