// Draws a chart into the element that holds the calling script.
globalThis.drawChart = async (spec) => {
  const element = document.currentScript.parentElement;
  const holder = element.appendChild(document.createElement("div"));
  // The element itself describes the chart to screen readers, and links to its data.
  if (element.getAttribute("role") === "img") holder.setAttribute("aria-hidden", "true");
  await vegaEmbed(holder, spec, { actions: false, renderer: "svg" });
  element.dataset.drawn = "true";
};

// A chart in a hidden tab or section had no width to take.
for (const event of ["shown.bs.tab", "shown.bs.collapse", "toggle"]) {
  document.addEventListener(event, () => dispatchEvent(new Event("resize")), true);
}
