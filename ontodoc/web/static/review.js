const form = document.querySelector("#record");
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Rows of authors and of properties
form.addEventListener("click", ({ target }) => {
  const { add, move } = target.dataset;
  const row = target.closest(".author, .term");
  if (add) {
    const added = document.querySelector(`#new-${add}`).content.firstElementChild.cloneNode(true);
    document.querySelector(`#${add}s`).append(added);
    added.querySelector("input, select").focus();
  } else if (move === "up" && row.previousElementSibling) {
    row.after(row.previousElementSibling); // the other row moves, so this one keeps the focus
  } else if (move === "down" && row.nextElementSibling) {
    row.before(row.nextElementSibling);
  } else if (move === "out") {
    row.parentElement.parentElement.querySelector("[data-add]").focus();
    row.remove();
  }
});

// A field and its region of the page lead to each other
form.addEventListener("focusin", ({ target }) => {
  const field = target.closest("[data-field]")?.dataset.field;
  for (const region of all(".sheet g")) region.classList.toggle("active", region.dataset.field === field);
});
for (const region of all(".sheet g")) {
  region.addEventListener("click", () => {
    const field = form.querySelector(`[data-field="${region.dataset.field}"]`);
    field?.closest("details")?.setAttribute("open", "");
    field?.querySelector("input, textarea, select")?.focus();
  });
}

// The ACM tree. An area ticked there joins the list on top, whose boxes are the ones that are sent.
const tree = form.querySelector(".tree");
const picked = form.querySelector("#picked");
const search = form.querySelector("#subject-search");
const boxOf = (list, code) => list.querySelector(`[value="${CSS.escape(code)}"]`);

for (const box of all("input", tree)) {
  box.removeAttribute("name");
  box.checked = boxOf(picked, box.value)?.checked ?? false;
}
tree.addEventListener("change", ({ target }) => {
  if (!boxOf(picked, target.value)) picked.appendChild(document.createElement("li")).append(target.parentElement.cloneNode(true));
  Object.assign(boxOf(picked, target.value), { name: "subjects", checked: target.checked });
});
picked.addEventListener("change", ({ target }) => Object.assign(boxOf(tree, target.value) ?? {}, { checked: target.checked }));
search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  form.querySelector("#browse").open = true;
  for (const item of all("li", tree).reverse()) { // children before their parents
    const text = `${item.firstElementChild.textContent} ${item.dataset.words}`.toLowerCase();
    const below = item.querySelector("details");
    const hasMatch = words.length > 0 && item.querySelector("li.match") !== null;
    item.classList.toggle("match", words.every((word) => text.includes(word)));
    item.hidden = !hasMatch && !item.classList.contains("match");
    if (below) below.open = hasMatch;
  }
  for (const item of all("li.match > details:not([open]) li", tree)) item.hidden = false;
});
search.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (search.value.trim()) tree.querySelector("li.match input")?.focus();
});

// Leaving with unsaved changes asks first
const typed = () => new URLSearchParams(new FormData(form)).toString();
let saved = typed();
form.addEventListener("submit", () => (saved = typed()));
addEventListener("beforeunload", (event) => typed() !== saved && event.preventDefault());
