// Which of a case's repros a paste is about, and its fix. The twin of why/fitting.py.
"use strict";

window.canitorch.fitting = function (reader, query, hit, { wordings, repros }, release, isStated) {
  const { find, loose, wordsOf } = reader;

  function pastedWordings() {
    const fitting = hit.pattern ? wordings.filter((each) => find(hit.pattern.pieces.map(loose), each.whole) >= 0) : [];
    for (const pieces of ["typed", "untyped"]) {
      const whole = fitting.filter((each) => find(each[pieces], query.loose) >= 0);
      if (whole.length) return greatest(whole, (each) => each.length);
    }
    return fitting;
  }

  // Those that are greatest by each measure in turn.
  function greatest(items, ...measures) {
    return measures.reduce((left, measure) => {
      const most = Math.max(...left.map(measure));
      return left.filter((each) => Number(measure(each)) === most);
    }, items);
  }

  function isQuoted(signature) {
    let position = 0;
    return signature.split("*").every((piece) => {
      const start = query.loose.indexOf(piece, position);
      position = start + piece.length;
      return start >= 0;
    });
  }

  // The twin of fixes/allow_list.py.
  function forRefused([advice, code, ...others], pins, noPin) {
    const { refused, dangerous, line, refusal } = reader.index["allow list"];
    const found = [...query.excerpt.matchAll(new RegExp(refused, "g"))].map(([, name]) => name);
    const names = [...new Set(found.map((name) => (name.includes(".") ? name : `builtins.${name}`)))];
    const bad = names.filter((name) => new RegExp(dangerous).test(name));
    if (bad.length) return { fix: [refusal.replace("{names}", bad.join(", "))], pins: [] };
    const listed = `names = [${names.map((name) => `"${name}"`).join(", ")}]`;
    return { fix: [advice, code && names.length ? code.replace(new RegExp(line), listed) : code, ...others], pins, noPin };
  }

  const pasted = pastedWordings();
  const fitting = greatest(
    repros,
    (each) => !each.is_analogue || query.loose.includes(" meta "),
    (each) => pasted.some(({ checks }) => checks.includes(each.name)),
    (each) => each.signatures.reduce((total, [signature, length]) => total + length * isQuoted(signature), 0),
  );
  const has = (each, word) => each.code.includes(word) || (!query.hasFailure && each.summary.includes(word));
  const telling = [...new Set(wordsOf(query.loose))].filter(
    (word) => word.length > 2 && fitting.filter((each) => has(each, word)).length === 1,
  );
  const [repro] = greatest(
    fitting,
    (each) => telling.filter((word) => has(each, word)).length,
    (each) => each.affected.includes(release),
  );
  const own = pasted.filter(({ checks }) => checks.includes(repro.name));
  const onRelease = Object.keys(repro.fix_by_release).find((name) => repro.fix_by_release[name].includes(release));
  const fix = onRelease ?? (own.length ? repro.fix_by_wording[wordings.indexOf(own[0])] : repro.fix);
  const blamed = own.flatMap((each) => each.devices);
  const pins = repro[hit.by === "warning" ? "pins_for_warning" : "pins"].filter((pin) => !hit.isWeak && (!blamed.length || blamed.includes(pin.device)));
  const [told, isOk] = repro.yours.find(([, , releases]) => releases.includes(release)) ?? [];
  const { without_a_fix, not_explained } = reader.index.yours;
  const yours = told && `Your ${release}${isStated ? ", as the text says" : ""}, ${without_a_fix}: ${told}${isOk && !own.some((each) => each.is_for_cuda) ? ` ${not_explained}` : ""}`;
  return { repro, yours, ...forRefused(repro.fixes[fix], pins, repro.no_pin) };
};
