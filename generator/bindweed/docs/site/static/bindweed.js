// Labels the cells of tables for narrow screens, and improves Sphinx's search.

function labelCells() {
  for (const table of document.querySelectorAll("table.docutils")) {
    const headings = [...table.querySelectorAll(":scope > thead th")].map((th) => th.textContent.trim());
    for (const cell of table.querySelectorAll(":scope > tbody > tr > td:not(:first-child)")) {
      cell.classList.toggle("blank", !cell.textContent.trim());
      if (headings[cell.cellIndex]) cell.dataset.label = headings[cell.cellIndex];
    }
  }
}

// First comes what has just the name sought. Then comes the manual, by how often a page has the
// words, and then the rest.
function rankManualFirst(query) {
  const mentions = (page) => (EXCERPTS[page] || []).join(" ").toLowerCase().split(query.toLowerCase()).length;
  Scorer.score = ([page, title, anchor, , score]) => {
    if (!page.startsWith("reference/")) return 100 + score + mentions(page);
    const [, , ...path] = page.split(/[/.]/);
    const isSought = anchor && title === page.slice("reference/".length) && path.join(".") === query;
    return isSought ? 10000 : score;
  };
}

// Sphinx would fetch each page for its excerpt, which a browser refuses under file://.
function showExcerpts(query) {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean);
  const excerptOf = (link) => {
    const [page, anchor] = link.getAttribute("href").split("#");
    const passages = EXCERPTS[anchor] || EXCERPTS[page.replace(/\.html.*/, "")] || [];
    const place = (text) => Math.max(...words.map((word) => text.toLowerCase().indexOf(word)));
    const text = passages.find((each) => place(each) >= 0) || passages[0] || "";
    const start = place(text) > 120 ? text.indexOf(" ", place(text) - 80) + 1 : 0;
    return (start ? "… " : "") + text.slice(start, start + 220) + (text.length > start + 220 ? " …" : "");
  };
  new MutationObserver((changes) => {
    for (const item of changes.flatMap((change) => [...change.addedNodes])) {
      if (item.tagName !== "LI") continue;
      const excerpt = item.appendChild(document.createElement("p"));
      excerpt.className = "context";
      excerpt.textContent = excerptOf(item.querySelector("a"));
    }
  }).observe(document.getElementById("search-results"), { childList: true, subtree: true });
}

// It captures the event, and so runs before Sphinx starts its search.
window.addEventListener("DOMContentLoaded", () => {
  labelCells();
  const query = new URLSearchParams(location.search).get("q");
  if (query && typeof EXCERPTS !== "undefined") {
    rankManualFirst(query.trim());
    showExcerpts(query);
  }
}, true);
