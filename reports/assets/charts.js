// Draws a page's charts into its .chart elements, in order.
function drawCharts(specs) {
  document.querySelectorAll(".chart").forEach(async (element, index) => {
    const holder = element.appendChild(document.createElement("div"));
    holder.style.cssText = "display: block; width: 100%";
    // The element itself describes the chart to screen readers, and links to its data.
    holder.setAttribute("aria-hidden", "true");
    await vegaEmbed(holder, specs[index], { actions: false, renderer: "svg" });
    element.dataset.drawn = "true";
  });
}
