// The faults of a page's looks: sideways scrolling, and text whose contrast is below the 4.5 that WCAG asks for.
(() => {
  const context = new OffscreenCanvas(1, 1).getContext("2d", { willReadFrequently: true });
  function luminance(...layers) {
    for (const colour of layers) Object.assign(context, { fillStyle: colour }).fillRect(0, 0, 1, 1);
    const linear = [...context.getImageData(0, 0, 1, 1).data].map((v) => (v <= 10 ? v / 3294.6 : ((v / 255 + 0.055) / 1.055) ** 2.4));
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2];
  }
  const backgrounds = (element) => (element ? [...backgrounds(element.parentElement), getComputedStyle(element).backgroundColor] : []);

  const faults = document.documentElement.scrollWidth > innerWidth ? ["the page scrolls sideways"] : [];
  const seen = new Set();
  for (const element of document.querySelectorAll("body :not(svg *, option, [aria-disabled=true])")) {
    const hasText = [...element.childNodes].some((node) => node instanceof Text && node.data.trim());
    const colours = hasText && element.checkVisibility() && [...backgrounds(element), getComputedStyle(element).color];
    if (!colours || seen.has(colours.join())) continue;
    seen.add(colours.join());
    const [low, high] = [luminance(...colours), luminance(...colours.slice(0, -1))].sort((a, b) => a - b);
    const contrast = (high + 0.05) / (low + 0.05);
    if (contrast < 4.5) faults.push(`"${element.textContent.slice(0, 30)}" has a contrast of ${contrast.toFixed(2)}`);
  }
  return faults;
})()
