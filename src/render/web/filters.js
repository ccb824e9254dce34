// Hides the findings that do not pass the filters, and has chart.js draw the rest.
// It only ever sets text and flags, never markup.
"use strict";
(() => {
  const filters = document.querySelector(".errkb .filters");
  if (!filters) return;
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const control = (name) => filters.querySelector(`[name=${name}]`);
  const valueOf = (name) => control(name)?.value ?? "";
  const grouped = (number) => number.toLocaleString("en-US");
  const findings = all(".errkb .finding").map((row) => ({
    ...row.dataset,
    row,
    hits: row.dataset.hits && JSON.parse(row.dataset.hits),
    inRange: row.querySelector(".in-range"),
  }));
  let range = null;

  // Headings and badges are left out, or a word such as "error" would find every row.
  function textOf(finding) {
    const content = ".id, .signature, .template, .line, .prose, .advice .command, bdi";
    finding.text ??= [
      ...all(content, finding.row),
      ...all(".action", finding.row).map((action) => action.firstChild),
    ]
      .map((node) => node.textContent)
      .join("\n")
      .toLowerCase();
    return finding.text;
  }

  function chosenFilter() {
    const words = valueOf("text").toLowerCase().split(/\s+/).filter(Boolean);
    const [severity, domain, trend] = ["severity", "domain", "trend"].map(valueOf);
    return {
      isSet: Boolean(words.length || severity || domain || trend),
      passes: (finding) =>
        (!severity || finding.severity === severity) &&
        (!domain || finding.domain === domain) &&
        (!trend || trend.split(" ").includes(finding.trend)) &&
        words.every((word) => textOf(finding).includes(word)),
    };
  }

  function hitsInRange(finding) {
    return finding.hits
      .filter(([column]) => column >= range.from && column <= range.to)
      .reduce((sum, [, count]) => sum + count, 0);
  }

  function isInRange(finding) {
    if (!range) return true;
    if (finding.hits) return hitsInRange(finding) > 0;
    // Of an unknown template, only the first and the last time are known.
    return finding.first < range.end && finding.last >= range.begin;
  }

  function showStatus(isFiltered) {
    const status = filters.querySelector(".status");
    const counts = status.dataset.wording
      .replace("%shown", grouped(findings.filter(({ row }) => !row.hidden).length))
      .replace("%all", grouped(findings.length));
    status.textContent = isFiltered ? [counts, range?.label].filter(Boolean).join(" · ") : "";
    control("reset").disabled = !isFiltered;
  }

  function showLists(isFiltered) {
    for (const more of all(".errkb .more")) {
      const summary = more.querySelector("summary");
      if (summary.hidden !== isFiltered) more.open = summary.hidden = isFiltered;
    }
    for (const list of all(".errkb .findings")) {
      list.hidden = !list.querySelector(".finding:not([hidden])");
      list.parentElement.querySelector(".none-left").hidden = !list.hidden;
    }
  }

  function apply() {
    const filter = chosenFilter();
    const passing = new Set(findings.filter(filter.passes));
    for (const finding of findings) {
      finding.row.hidden = !(passing.has(finding) && isInRange(finding));
      finding.inRange.textContent = range && finding.hits ? grouped(hitsInRange(finding)) : "";
    }
    showLists(filter.isSet || range !== null);
    showStatus(filter.isSet || range !== null);
    const records = [...passing].filter((finding) => finding.hits);
    document.dispatchEvent(new CustomEvent("errkb-draw", { detail: records }));
  }

  function reset() {
    for (const field of all("input, select", filters)) field.value = "";
    document.dispatchEvent(new CustomEvent("errkb-clear"));
    apply();
  }

  function reveal(hash) {
    const row = document.getElementById(hash.slice(1));
    if (!row?.matches(".finding")) return;
    if (row.hidden) reset();
    row.open = true;
    row.closest(".more")?.setAttribute("open", "");
  }

  function unfold(section) {
    const isInView = (row) => !row.hidden && !row.closest(".more:not([open])");
    const rows = all(".finding", section).filter(isInView);
    const open = rows.some((row) => !row.open);
    for (const row of rows) row.open = open;
  }

  filters.addEventListener("input", apply);
  filters.addEventListener("change", apply);
  control("reset").addEventListener("click", reset);
  document.addEventListener("errkb-range", (event) => {
    range = event.detail;
    apply();
  });
  for (const link of all('.errkb a[href^="#"]')) {
    link.addEventListener("click", () => reveal(link.hash));
  }
  for (const button of all(".errkb [name=unfold]")) {
    button.addEventListener("click", () => unfold(button.closest("section")));
    button.hidden = false;
  }
  // By now the browser has put back what the fields held before a reload.
  window.addEventListener("pageshow", apply);
  filters.hidden = false;
  reveal(window.location.hash);
})();
