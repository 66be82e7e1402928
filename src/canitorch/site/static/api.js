// The API search. Only the name that `canitorch api` would give is opened.
(function () {
  "use strict";

  const { address, bind, census, counted, element, link, load, nameCard, names, own, paragraph, spelling } = window.canitorch;
  const MAX_LISTED = 12;

  async function olderNote(written) {
    const [, found] = Object.entries(await load("older")).find(([name]) => `${written}.`.startsWith(`${name}.`)) ?? [];
    return found && [`${written} ${found[1]}. `, link(`cases/${encodeURIComponent(found[0])}.html`, "Its case")];
  }

  // Returns what to say, the names to draw, and those that only get a link.
  async function search(query) {
    const [{ libraries, most_takers }, [written = query]] = [await load("census"), spelling.formsOf(query)];
    const library = written.includes(".") && own(libraries, names.packageOf(written));
    if (library) return { told: [`This page has no names of ${library}. The command has: `, element("code", {}, `canitorch api ${written}`)] };
    const { name, near } = await names.fullName(query);
    if (name) return { told: [`Found ${name}.`], opened: name, drawn: [name], keywords: spelling.keywordsIn(query) };
    const keyword = await names.keywordIn(query);
    if (keyword) {
      const takers = (await load("takers"))[keyword];
      const rest = takers.length > most_takers ? ` The first ${most_takers} are shown.` : "";
      return { told: [`${keyword}= is a keyword of ${counted(takers.length, "name")}.${rest}`], drawn: takers.slice(0, most_takers), keywords: [keyword] };
    }
    const others = [...new Set([...(await near()), ...census.find((await load("public-names")).names, query)])];
    return { told: (await olderNote(written)) ?? [`No measured release has ${written}.${others.length ? " These are near:" : ""}`], listed: others };
  }

  function list(some) {
    const items = some.slice(0, MAX_LISTED).map((name) => element("li", {}, link(address("", { q: name }), name)));
    return element("ul", { className: "names" }, ...items);
  }

  // On demand, since all the names are a large download.
  function similar(query, opened) {
    const fold = element("details", { className: "script", id: "similar" }, element("summary", {}, "Other names with that text"));
    const fill = async () => {
      const found = census.find((await load("public-names")).names, query).filter((each) => each !== opened);
      fold.append(found.length ? list(found) : paragraph("muted", "There is none."));
    };
    fold.addEventListener("toggle", fill, { once: true });
    return fold;
  }

  async function update(values) {
    const query = values.q.trim();
    const { told = [], opened, drawn = [], listed = [], keywords } = query ? await search(query) : {};
    const cards = await Promise.all(drawn.map((name) => nameCard(name, { ...values, keywords }, name === opened)));
    document.getElementById("hits").replaceChildren(...cards, listed.length ? list(listed) : "", opened ? similar(query, opened) : "");
    document.getElementById("count").replaceChildren(...told);
    document.getElementById("dtypes-first").hidden = !document.querySelector(".pass");
  }

  bind(update);
})();
