// A release's page lists thousands of names. As plain text they take a third of the room.
for (const item of document.querySelectorAll(".names li")) {
  const { address, link } = window.canitorch;
  item.replaceChildren(link(address("../api.html", { q: item.textContent }), item.textContent));
}
