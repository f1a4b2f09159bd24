// Draws each chart from the figure in its attribute.
{
  const style = getComputedStyle(document.body);
  const rule = "#e3e8e5";
  const axis = { gridcolor: rule, zerolinecolor: rule, automargin: true, ticklabelstandoff: 3, title: { standoff: 6 } };
  const template = {
    layout: {
      font: { family: style.fontFamily, color: style.color, size: 11 },
      margin: { l: 8, r: 14, t: 26, b: 8 },
      legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom" },
      xaxis: axis,
      yaxis: axis,
    },
  };
  for (const chart of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".chart"))) {
    /** @type {PlotlyFigure} */
    const { data, layout } = JSON.parse(chart.dataset.figure ?? "");
    // Plotly cuts off a title that is wider than its axis, so on a phone the page sets it.
    const { title, side } = layout.xaxis ?? {};
    if (chart.clientWidth < 500 && title?.text && title.text.length > 22 && side !== "top" && !chart.closest(".half")) {
      const words = new DOMParser().parseFromString(title.text, "text/html").body.textContent;
      chart.after(Object.assign(document.createElement("p"), { className: "small axis", textContent: words }));
      delete layout.xaxis?.title;
    }
    const fixed = { template, dragmode: false };
    window.Plotly.newPlot(chart, data, { ...layout, ...fixed }, { displayModeBar: false, responsive: true });
  }
}
