// Each plotly figure starts as its still picture, which a mail preview shows and a printer prints.
for (const figure of document.querySelectorAll("[data-plotly]")) {
  const { data, layout, frames, config } = JSON.parse(figure.dataset.plotly);
  figure.setAttribute("role", "figure");
  figure.setAttribute("aria-label", figure.querySelector("img")?.alt ?? "An interactive figure");
  figure.querySelector("p:not(:has(img))")?.remove();
  figure.classList.add("live");
  const canvas = figure.appendChild(document.createElement("div"));
  if (figure.clientWidth < 560) {
    if (layout.sliders) stackPanels(layout, frames ?? []);
    else if (layout.xaxis3) wrapAxisTitles(layout);
  }
  canvas.style.height = `${layout.height ?? 450}px`;
  if (matchMedia("(pointer: coarse)").matches) layout.dragmode = false;
  const options = { ...config, responsive: true, showSendToCloud: false };
  Plotly.newPlot(canvas, { data, layout, frames, config: options });
}

// On a narrow screen, the two panels above a slider stand one over the other.
function stackPanels(layout, frames) {
  if (!layout.yaxis2 || layout.annotations?.length !== 2) return;
  layout.xaxis.domain = layout.xaxis2.domain = [0, 1];
  layout.yaxis.domain = [0.6, 1];
  layout.yaxis2.domain = [0, 0.4];
  layout.height = 760;
  layout.margin = { ...layout.margin, t: 100, l: 50 };
  layout.legend = { ...layout.legend, orientation: "h", y: 1.06, yanchor: "bottom" };
  for (const { annotations } of [layout, ...frames.map((frame) => frame.layout)]) {
    annotations.forEach((note, i) => Object.assign(note, { x: 0.5, y: i ? 0.4 : 1 }));
  }
}

// Three panels or more in a row have room for one word a line.
function wrapAxisTitles(layout) {
  for (const [name, axis] of Object.entries(layout)) {
    if (name.startsWith("xaxis") && axis.title?.text) {
      axis.title.text = axis.title.text.replaceAll(" ", "<br>");
    }
  }
  layout.height = (layout.height ?? 450) + 110;
  layout.legend = { ...layout.legend, orientation: "h", y: 1.02, yanchor: "bottom" };
}

const enlarged = document.getElementById("enlarged");
for (const picture of document.querySelectorAll(".figure:not(.live) img, figure > img")) {
  picture.addEventListener("click", () => {
    enlarged.appendChild(picture.cloneNode()).removeAttribute("style");
    enlarged.showModal();
  });
}
enlarged.addEventListener("click", () => enlarged.close());
enlarged.addEventListener("close", () => enlarged.querySelector("img").remove());

const code = document.querySelectorAll("details.input, details.source");
const fold = document.getElementById("fold");
fold.hidden = code.length === 0;
fold.addEventListener("click", () => {
  const show = fold.textContent === fold.dataset.show;
  code.forEach((cell) => (cell.open = show));
  fold.textContent = show ? fold.dataset.hide : fold.dataset.show;
});

// The contents are a column on a wide screen, and fold into a bar at the top of a narrow one.
const contents = document.getElementById("contents");
const wide = matchMedia("(min-width: 64rem)");
const fitContents = () => (contents.open = wide.matches);
fitContents();
wide.addEventListener("change", fitContents);
const links = [...contents.querySelectorAll("a")];
links.forEach((link) => link.addEventListener("click", fitContents));

function markCurrentSection(event) {
  const top = (link) => document.getElementById(link.hash.slice(1)).getBoundingClientRect().top;
  const current = links.findLast((link) => top(link) < 120) ?? links[0];
  links.forEach((link) => link !== current && link.removeAttribute("aria-current"));
  const isNew = current?.ariaCurrent !== "location" || event?.type === "toggle";
  if (!current || !contents.open || !isNew) return;
  current.setAttribute("aria-current", "location");
  const nav = contents.parentElement;
  const place = current.getBoundingClientRect();
  if (place.top < 40 || place.bottom > innerHeight - 40) nav.scrollTop += place.top - innerHeight / 2;
}
markCurrentSection();
addEventListener("scroll", markCurrentSection, { passive: true });
contents.addEventListener("toggle", markCurrentSection);
