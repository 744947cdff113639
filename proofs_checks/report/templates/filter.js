// The page is complete without this script, which adds the filter.
const form = document.getElementById("filter");
const { section, verdict, proofs, shown } = form.elements;
const items = [...document.querySelectorAll("[data-section]")];
const articles = [...document.querySelectorAll("article")];
const verdictsOf = (item) => item.dataset.verdict.split(" ");

for (const name of new Set(articles.map((item) => item.dataset.section).sort())) section.add(new Option(name, name));
for (const name of new Set(articles.flatMap(verdictsOf).sort())) verdict.add(new Option(name, name));

function filter() {
  for (const item of items) {
    const inSection = !section.value || item.dataset.section === section.value;
    item.hidden = !inSection || (verdict.value && !verdictsOf(item).includes(verdict.value));
  }
  const isFiltered = Boolean(section.value || verdict.value);
  for (const part of document.querySelectorAll("main > section")) {
    part.hidden = isFiltered && !part.querySelector("article:not([hidden])");
  }
  form.classList.toggle("active", isFiltered);
  shown.value = `${articles.filter((item) => !item.hidden).length} of ${articles.length} shown`;
}

section.onchange = verdict.onchange = filter;
proofs.onchange = () => document.querySelectorAll("details.proof").forEach((each) => (each.open = proofs.checked));

// A link must reach its target even when the filter hides it.
document.addEventListener("click", (event) => {
  const target = document.getElementById(event.target.closest("a[href]")?.getAttribute("href").slice(1));
  if (target?.closest("[hidden]")) {
    section.value = verdict.value = "";
    filter();
  }
});

form.hidden = false;
filter();
