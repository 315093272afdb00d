// Draws each Plotly figure as it comes into view. The same figures are in the table beside it.

const library = document.currentScript.dataset.plotly;
let loading;

function loadPlotly() {
  return (loading ??= new Promise((onload, onerror) => {
    document.head.append(Object.assign(document.createElement("script"), { src: library, onload, onerror }));
  }));
}

// An SVG with a viewBox shrinks to the paper's width, which a redraw would be too late to do.
function makeScalable(chart) {
  for (const svg of chart.querySelectorAll(".main-svg")) {
    svg.setAttribute("viewBox", `0 0 ${svg.getAttribute("width")} ${svg.getAttribute("height")}`);
  }
}

function showTable(chart) {
  chart.parentElement.querySelector("details:has(table)")?.setAttribute("open", "");
}

async function draw(chart) {
  const { data, layout } = JSON.parse(chart.dataset.figure);
  await loadPlotly();
  await Plotly.newPlot(chart, data, layout, { displayModeBar: false, responsive: true });
  makeScalable(chart);
  chart.on("plotly_afterplot", () => makeScalable(chart));
  // A bar or a point carries the address of its patients.
  const address = ({ points }) => points[0].customdata;
  chart.on("plotly_hover", (event) => chart.classList.toggle("opens", Boolean(address(event))));
  chart.on("plotly_unhover", () => chart.classList.remove("opens"));
  chart.on("plotly_click", (event) => address(event) && location.assign(address(event)));
}

const watcher = new IntersectionObserver((changes) => {
  for (const { target, isIntersecting } of changes) {
    if (!isIntersecting) continue;
    watcher.unobserve(target);
    draw(target).catch(() => {
      target.hidden = true;
      showTable(target);
    });
  }
});
document.querySelectorAll("[data-figure]").forEach((chart) => watcher.observe(chart));

// Printing cannot wait for a chart that was never in view, so its table stands in.
window.addEventListener("beforeprint", () => document.querySelectorAll(".chart:empty").forEach(showTable));
