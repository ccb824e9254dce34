// Redraws the timeline, and lets the reader pick a range of its columns. It speaks through events
// on the document:
//   errkb-draw (in)    the records to draw, each {series, hits: [[column, count]]}
//   errkb-clear (in)   drop the range
//   errkb-range (out)  {from, to, begin, end, label}, or null
"use strict";
(() => {
  const plot = document.querySelector(".errkb .plot");
  if (!plot) return;
  const columns = [...plot.querySelectorAll(".column")];
  let anchor = null;
  let cursor = null;
  let press = null;

  const seriesOf = (element) => element.getAttribute("class").match(/series-(\d+)/)[1];
  const grouped = (number) => number.toLocaleString("en-US");
  const sumOf = (stack) => Object.values(stack).reduce((sum, count) => sum + count, 0);
  const clamped = (index) => Math.max(0, Math.min(columns.length - 1, index));

  // The same rule as in timeline_chart.cpp.
  function scaleFor(peak) {
    for (let power = 1; ; power *= 10) {
      const factor = [2, 4, 6, 8, 10, 12, 16].find((candidate) => candidate * power >= peak);
      if (factor) return factor * power;
    }
  }

  function drawColumn(column, stack, scale) {
    let top = 100;
    for (const bar of column.querySelectorAll(".bar")) {
      const count = stack[seriesOf(bar)];
      const height = count ? Math.max((100 * count) / scale, 0.6) : 0;
      top -= height;
      bar.setAttribute("y", `${top.toFixed(2)}%`);
      bar.setAttribute("height", `${height.toFixed(2)}%`);
    }
    const title = column.querySelector("title");
    title.textContent = `${column.dataset.label} · ${grouped(sumOf(stack))}`;
  }

  function draw(records) {
    const stacks = columns.map(() => ({}));
    for (const { series, hits } of records) {
      for (const [column, count] of hits) {
        stacks[column][series] = (stacks[column][series] ?? 0) + count;
      }
    }
    const scale = scaleFor(Math.max(...stacks.map(sumOf)));
    columns.forEach((column, index) => drawColumn(column, stacks[index], scale));
    plot.querySelectorAll(".level").forEach((level, index) => {
      level.textContent = grouped(scale - (index * scale) / 2);
    });
    for (const entry of document.querySelectorAll(".errkb .legend li")) {
      entry.classList.toggle("passed-over", !stacks.some((stack) => stack[seriesOf(entry)]));
    }
  }

  function rangeOf(from, to) {
    const [first, last] = [columns[from].dataset, columns[to].dataset];
    const label = from === to ? first.label : `${first.label} – ${last.label}`;
    return { from, to, begin: first.begin, end: last.end, label };
  }

  function pick(newAnchor, newCursor) {
    [anchor, cursor] = [newAnchor, newCursor];
    const range =
      anchor === null ? null : rangeOf(Math.min(anchor, cursor), Math.max(anchor, cursor));
    columns.forEach((column, index) => {
      const isPicked = range !== null && index >= range.from && index <= range.to;
      column.classList.toggle("picked", isPicked);
      column.classList.toggle("passed-over", range !== null && !isPicked);
    });
    document.dispatchEvent(new CustomEvent("errkb-range", { detail: range }));
  }

  function columnAt(event) {
    const { left } = columns[0].querySelector(".slot").getBoundingClientRect();
    const { right } = columns.at(-1).querySelector(".slot").getBoundingClientRect();
    return clamped(Math.floor(((event.clientX - left) / (right - left)) * columns.length));
  }

  plot.addEventListener("pointerdown", (event) => {
    if (event.button !== 0) return;
    press = { column: columnAt(event), hasMoved: false };
    plot.setPointerCapture(event.pointerId);
  });
  plot.addEventListener("pointermove", (event) => {
    if (!press) return;
    const column = columnAt(event);
    if (column === (press.hasMoved ? cursor : press.column)) return;
    press.hasMoved = true;
    pick(press.column, column);
  });
  plot.addEventListener("pointerup", (event) => {
    if (!press || press.hasMoved) return;
    if (event.shiftKey) pick(anchor ?? press.column, press.column);
    else if (anchor === press.column && cursor === press.column) pick(null, null);
    else pick(press.column, press.column);
  });
  plot.addEventListener("lostpointercapture", () => {
    press = null;
  });
  plot.addEventListener("keydown", (event) => {
    if (event.key === "Escape") pick(null, null);
    const target = {
      ArrowLeft: (cursor ?? columns.length) - 1,
      ArrowRight: (cursor ?? -1) + 1,
      Home: 0,
      End: columns.length - 1,
    }[event.key];
    if (target === undefined || event.altKey || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    pick(event.shiftKey && anchor !== null ? anchor : clamped(target), clamped(target));
  });
  document.addEventListener("errkb-draw", (event) => draw(event.detail));
  document.addEventListener("errkb-clear", () => pick(null, null));

  plot.tabIndex = 0;
  document.querySelector(".errkb .chart-help").hidden = false;
})();
