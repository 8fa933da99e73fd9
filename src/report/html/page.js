
for (const holder of document.querySelectorAll("[data-file]")) {
  const content = holder.firstElementChild, isFigure = holder.matches("figure");
  const text = isFigure ? new XMLSerializer().serializeToString(content) : content.textContent;
  const link = holder.appendChild(document.createElement("a"));
  link.href = URL.createObjectURL(new Blob([text], { type: isFigure ? "image/svg+xml" : "application/toml" }));
  link.download = holder.dataset.file;
  link.textContent = isFigure ? "Save SVG" : "Save";
  link.ariaLabel = `Save ${link.download}`;
}
let closed = [];
addEventListener("beforeprint", () => {
  closed = [...document.querySelectorAll("details:not([open])")];
  for (const fold of closed) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of closed) fold.open = false;
});
