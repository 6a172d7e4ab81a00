// Choosing the picture: photos or scenes, an example, or one's own by file, paste or drop.

import { pause } from "../shell/connection.js";
import { embedded } from "../shell/host.js";
import { photoImage } from "../shell/panel.js";
import { get, latest, upload } from "../shell/server.js";
import { follow, modelNamed, site, state, subscribe, update } from "../shell/state.js";
import { showTab } from "../shell/tabs.js";
import { h, refill } from "../viewer/dom.js";
import { t } from "../viewer/language.js";
import { switcher } from "../viewer/widgets.js";
import { modelFor, modelIn } from "./models.js";
import { firstQuestion, open } from "./open.js";

const WORLDS = [
  ["photos", t`Photos`],
  ["scenes", t`Scenes`],
];
const [THUMBNAIL, RING] = [128, 6]; // pixels
const SLOW_MS = 3000; // after this, an upload is shown without waiting for its own question
const ANY_PHOTO = "What is in the picture?";

const world = () => modelNamed(state.model).world;
const ownQuestion = (ref) => firstQuestion(ref, modelFor(ref)).catch(() => ANY_PHOTO); // whose answer says what went wrong

// Uploads stay in the strip after a reload, in this browser tab only. A frame may be refused storage.
const remember = async (own) => sessionStorage.setItem("san-uploads", JSON.stringify(own));

function remembered() {
  try {
    return JSON.parse(sessionStorage.getItem("san-uploads")) ?? [];
  } catch {
    return [];
  }
}

/** Calls `take` with each file that is pasted or dropped, in any tab: a browser would leave the page. */
function listenForFiles(root, take) {
  const on = (type, handle) =>
    (embedded ? root.closest("#san") : document).addEventListener(type, (event) => {
      const transfer = event.clipboardData ?? event.dataTransfer;
      if (!transfer?.types.includes("Files")) return;
      // Word and Excel put a picture of the copied text beside the text itself.
      if (type === "paste" && event.target.matches?.("input, textarea") && transfer.types.includes("text/rtf")) return;
      event.preventDefault();
      if (event.target.closest?.(".gradio-tab")) return; // its own controls may take files
      root.classList.toggle("dropping", type === "dragover");
      if (transfer.files.length) handle?.(transfer.files[0]);
    });
  on("dragover");
  on("dragleave");
  on("drop", take);
  on("paste", take);
}

export function gallery(root, complain) {
  const worlds = h("div", { id: "ask-world" });
  const strip = h("div", { id: "ask-gallery", role: "group", "aria-label": t`Example pictures`, onkeydown: stepAlong });
  const own = remembered();
  const lastSeen = {};
  const [newestUpload, newestPick] = [latest(), latest()];
  let [lastUpload, unseen] = [null, null]; // `unseen` came before the backbone did
  let listed = { photos: [], scenes: [] };

  async function take(file) {
    await showTab("ask");
    const field = document.getElementById("ask-question");
    const before = { photo: state.photo, text: field.value };
    const tooLarge = new Error(t`${file.name} is over the limit of ${site.maxUpload / 1e6} MB: shrink it.`);
    const mine = (lastUpload = {});
    root.classList.add("uploading");
    const sent = file.size > site.maxUpload ? Promise.reject(tooLarge) : upload(file);
    const arrived = async (ref) => {
      own.unshift({ ref, alt: t`Your photo ${file.name}` });
      remember(own).catch(() => null);
      const question = await Promise.race([ownQuestion(ref), pause(SLOW_MS)]);
      const typed = field.value !== before.text && field.value;
      if (state.photo === before.photo && mine === lastUpload) open({ photo: ref, question: typed || question || ANY_PHOTO });
      if (!question || state.downloads.length) unseen = ref;
      askLate();
      draw();
    };
    newestUpload(sent, arrived, complain).then(() => mine === lastUpload && root.classList.remove("uploading"));
  }

  /** A photo that had to wait for its backbone gets its own question then, unless the visitor has asked one. */
  async function askLate() {
    const untouched = () => state.photo === unseen && [state.question, document.getElementById("ask-question").value].every((text) => text === ANY_PHOTO);
    if (state.downloads.length || !untouched()) return;
    const question = await ownQuestion(unseen);
    if (untouched()) update({ question });
    unseen = null;
  }

  function thumbnail({ ref, alt, question }) {
    const show = (asked) => open({ photo: ref, question: asked, model: state.model });
    const onclick = () => newestPick(Promise.resolve(question ?? firstQuestion(ref, state.model)), show, complain);
    const deleted = () => (picture.parentElement.hidden = ref.startsWith("upload:"));
    const picture = photoImage(ref, THUMBNAIL, { alt: t(alt), loading: "lazy", draggable: "false" }, deleted);
    return h("button", { type: "button", "data-ref": ref, onclick }, picture);
  }

  function enter(chosen) {
    if (chosen === world()) return;
    lastSeen[world()] = { photo: state.photo, question: state.question, model: state.model };
    const last = modelNamed(lastSeen[chosen]?.model) && lastSeen[chosen];
    open(last || { ...site.first[chosen], model: modelIn(chosen) });
  }

  /** The strip is one stop for Tab, and its chosen picture is in sight. */
  function press() {
    const buttons = [...strip.children];
    const chosen = buttons.find(({ dataset }) => dataset.ref === state.photo);
    for (const button of buttons) Object.assign(button, { tabIndex: button === (chosen ?? buttons[0]) ? 0 : -1 }).setAttribute("aria-pressed", button === chosen);
    if (!chosen) return;
    const [{ left, right }, room] = [chosen, strip].map((element) => element.getBoundingClientRect());
    strip.scrollLeft += Math.min(0, left - room.left - RING) + Math.max(0, right - room.right + RING);
  }

  function stepAlong(event) {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!step || state.touring) return; // there the arrows are a clicker's
    event.preventDefault();
    const shown = [...strip.children].filter(({ hidden }) => !hidden);
    shown[shown.indexOf(event.target) + step]?.focus();
  }

  function draw() {
    const reloaded = state.photo.startsWith("upload:") && !own.some(({ ref }) => ref === state.photo);
    if (reloaded) own.unshift({ ref: state.photo, alt: t`Your photo` });
    const offered = WORLDS.filter(([name]) => state.models.some((model) => model.world === name));
    refill(worlds, switcher(t`Kind of picture`, offered, world(), enter));
    const photos = [...(world() === "photos" ? own : []), ...listed[world()]];
    const shown = [...strip.children].map((button) => button.dataset.ref);
    if (shown.join() !== photos.map(({ ref }) => ref).join()) refill(strip, photos.map(thumbnail));
    press();
  }

  const chooser = h("input", {
    id: "ask-file",
    type: "file",
    accept: "image/*,.heic,.heif",
    hidden: true,
    onchange: () => {
      if (chooser.files.length) take(chooser.files[0]);
      chooser.value = ""; // or the same file could not be chosen twice
    },
  });
  const hint = t`Choose a file, or paste or drop a photo anywhere on this page`;
  const button = h("button", { id: "ask-upload", type: "button", class: "button", title: hint, onclick: () => chooser.click() }, t`Your photo…`);

  listenForFiles(root, take);
  subscribe(["models"], askLate);
  subscribe(["model", "photo"], draw);
  // Each time that the tab is shown, since Failures can fetch further examples.
  follow("ask", ["tab"], () => get("ask/gallery").then((found) => (listed = found), complain).then(draw));
  draw();
  return h("div", { class: "picking" }, worlds, button, chooser, strip);
}
