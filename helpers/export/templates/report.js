// Each plotly figure starts as its still picture, which is what a mail preview shows.
for (const figure of document.querySelectorAll("[data-plotly]")) {
  const { data, layout, frames, config } = JSON.parse(figure.dataset.plotly);
  figure.setAttribute("role", "figure");
  figure.setAttribute("aria-label", figure.querySelector("img")?.alt ?? "An interactive figure");
  const canvas = document.createElement("div");
  canvas.style.minWidth = "36rem";
  figure.classList.add("scroll");
  figure.replaceChildren(canvas);
  const options = { ...config, responsive: true, showSendToCloud: false };
  Plotly.newPlot(canvas, { data, layout, frames, config: options });
}

const code = document.querySelectorAll("details.input, details.source");
const fold = document.getElementById("fold");
fold.hidden = code.length === 0;
fold.addEventListener("click", () => {
  const show = fold.textContent.startsWith("Show");
  code.forEach((cell) => (cell.open = show));
  fold.textContent = show ? "Hide all code" : "Show all code";
});
document.getElementById("contents").open = matchMedia("(min-width: 64rem)").matches;
