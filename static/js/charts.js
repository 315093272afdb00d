// Draws each Plotly figure that the page carries. The same figures are in the table beside it.

// An SVG with a viewBox shrinks to the paper's width, which a redraw would be too late to do.
function makeScalable(chart) {
  for (const svg of chart.querySelectorAll(".main-svg")) {
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
  }
}

for (const chart of document.querySelectorAll("[data-figure]")) {
  const { data, layout } = JSON.parse(chart.dataset.figure);
  Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true }).then(() => {
    makeScalable(chart);
    chart.on("plotly_afterplot", () => makeScalable(chart));
  });
}
