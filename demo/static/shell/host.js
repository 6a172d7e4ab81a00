// Where the page is being shown.

/** The app's own address, with any path that a proxy puts before it. */
export const HOME = new URL("../../../", import.meta.url);

const folder = ({ origin, pathname }) => origin + pathname.replace(/\/$/, "");

/** Whether it lies within somebody else's page, as <gradio-app>. The address is then not ours. */
export const embedded = Boolean(document.querySelector("gradio-app")) && folder(location) !== folder(HOME);

/** Tells hosted.css where the page lies, and how much of it is out of sight above and below. */
export function fitHost(page) {
  if (!embedded && window.parent === window) return;
  page.dataset.host = embedded ? "page" : "frame";
  const watched = embedded ? page : document.documentElement;

  // Only this observer can see out of a frame from another site.
  const observer = new IntersectionObserver(
    (entries) => {
      const { isIntersecting, intersectionRect: seen, boundingClientRect: box } = entries.at(-1);
      if (!isIntersecting) return;
      const whole = embedded ? box : { top: 0, bottom: innerHeight };
      page.style.setProperty("--above", `${seen.top - whole.top}px`);
      page.style.setProperty("--below", `${whole.bottom - seen.bottom}px`);
    },
    { threshold: Array.from({ length: 101 }, (_, percent) => percent / 100) },
  );
  // It is silent while the share in sight stays the same, but always reports a new target.
  const measure = () => {
    observer.disconnect();
    observer.observe(watched);
  };
  new ResizeObserver(measure).observe(watched);
  for (const type of ["scroll", "resize"]) addEventListener(type, measure, { capture: true });

  // A Space's frame never scrolls. The page around it does, and says so through iframe-resizer.
  const listen = () => window.parentIFrame?.getPageInfo(measure);
  addEventListener("gradio:iframe-resizer-ready", listen);
  listen();
}

/** The `top` and `bottom` of what is in sight, as `getBoundingClientRect` counts, and how much of its foot the tour has `covered`. */
export function inSight() {
  const page = document.getElementById("san");
  const pixels = (name) => parseFloat(getComputedStyle(page).getPropertyValue(name)) || 0;
  const [above, below] = page.dataset.host === "frame" ? [pixels("--above"), pixels("--below")] : [0, 0];
  return { top: above, bottom: innerHeight - below, covered: pixels("--dock") };
}

/** Scrolls as little as will show these rows of pixels. In a frame, the page around it may be what scrolls. */
export function bringRowsIntoView(top, bottom) {
  const page = document.getElementById("san");
  const room = page.appendChild(document.createElement("div"));
  Object.assign(room.style, { position: "absolute", top: `${top - page.getBoundingClientRect().top}px`, height: `${bottom - top}px`, width: "1px" });
  room.scrollIntoView({ block: "nearest" });
  room.remove();
}

/** As `scrollIntoView`, which forgets the element's scroll-margin on the way out of a frame. */
export function bringIntoView(element) {
  const { top, bottom } = element.getBoundingClientRect();
  const { scrollMarginTop: over, scrollMarginBottom: under } = getComputedStyle(element);
  bringRowsIntoView(top - parseFloat(over), bottom + parseFloat(under));
}
