// Says so where a table has more than fits, since a phone shows no scroll bars.

addEventListener("DOMContentLoaded", () => {
  const observer = new ResizeObserver((entries) => {
    for (const { target } of entries) {
      const wide = target.scrollWidth > target.clientWidth + 1;
      const tall = target.scrollHeight > target.clientHeight + 1;
      const ways = [wide && "sideways", tall && "down"].filter(Boolean).join(" and ");
      // A change of size inside the observer would be reported as an error.
      requestAnimationFrame(() => {
        if (ways) target.dataset.more = `Scroll this table ${ways} for more.`;
        else delete target.dataset.more;
      });
    }
  });
  function observeTables() {
    for (const table of document.querySelectorAll(".table-wrap")) observer.observe(table);
  }
  observeTables();
  addEventListener("tablesadded", observeTables);
});
