// Plotly draws the figures that Python made. Both come gzipped, to keep the page small.

const PLOT_OPTIONS = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["resetScale2d", "toImage"]],
};
let plotlyReady;

async function loadPlotly() {
  document.head.append(element("script", { textContent: await unpack($("#plotly").textContent) }));
}

function ring({ x, y, xaxis }) {
  const marker = { symbol: "circle-open", size: 26, color: "#1f2933", line: { width: 3 } };
  const name = "This finding";
  return { type: "scatter", mode: "markers", name, x: [x], y: [y], xaxis, marker, hoverinfo: "skip", cliponaxis: false };
}

/** With a `spot`, that place is ringed, and scrolled to on a narrow screen. */
async function draw(figure, chart, spot) {
  figure.dataset.wanted = chart.title;
  await (plotlyReady ??= loadPlotly());
  const { data, layout } = JSON.parse(await unpack(chart.figure));
  if (figure.dataset.wanted !== chart.title) return; // the reader has chosen another meanwhile
  const canvas = $(".wide-view > div", figure);
  $("figcaption", figure).textContent = chart.notes.join(" ");
  canvas.style.height = `${layout.height}px`;
  await Plotly.newPlot(canvas, spot ? [...data, ring(spot)] : data, layout, PLOT_OPTIONS);
  if (spot) $$(".scatterlayer .point", figure).at(-1)?.scrollIntoView({ block: "nearest", inline: "center" });
  figure.dataset.drawn = chart.title;
}

if (report.charts.length) {
  const choice = $("#picture-choice");
  choice.onchange = () => draw($("#picture"), report.charts[firstCharts[choice.selectedIndex]]);
  const titles = report.charts.map((chart) => chart.title);
  const firstCharts = [...new Set(titles)].map((title) => titles.indexOf(title));
  choice.onchange();
}
$$(".overview").forEach((figure, place) => draw(figure, report.overviews[place]));
