// Plotly draws the figures that Python made. Both come gzipped, to keep the page small.

const PLOT_OPTIONS = {
  responsive: true,
  displaylogo: false,
  modeBarButtons: [["resetScale2d", "toImage"]],
};
let plotlyReady;

function unpack(base64) {
  const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return new Response(stream).text();
}

async function loadPlotly() {
  document.head.append(element("script", { textContent: await unpack($("#plotly").textContent) }));
}

async function draw(figure, chart) {
  figure.dataset.wanted = chart.title;
  await (plotlyReady ??= loadPlotly());
  const { data, layout } = JSON.parse(await unpack(chart.figure));
  if (figure.dataset.wanted !== chart.title) return; // the reader has chosen another meanwhile
  $("figcaption", figure).textContent = chart.notes.join(" ");
  figure.firstElementChild.style.height = `${layout.height}px`;
  await Plotly.newPlot(figure.firstElementChild, data, layout, PLOT_OPTIONS);
  figure.dataset.drawn = chart.title;
}

const pictureOf = (number) => report.charts.find((chart) => chart.number === number);

function showPicture(number) {
  $("#picture-choice").value = number;
  draw($("#picture"), pictureOf(number));
}

if (report.charts.length) {
  $("#picture-choice").onchange = (event) => showPicture(Number(event.target.value));
  showPicture((pictureOf(report.findings[0]?.combination) ?? report.charts[0]).number);
}
if (report.links) draw($("#links"), report.links);
