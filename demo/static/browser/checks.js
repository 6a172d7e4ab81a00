// The export's first script. It is in old JavaScript, so that an old browser can say that it is old.

(function () {
  // A WebAssembly module with one vector instruction, which the runtime needs.
  const VECTORS = [0, 97, 115, 109, 1, 0, 0, 0, 1, 5, 1, 96, 0, 1, 123, 3, 2, 1, 0, 10, 10, 1, 8, 0, 65, 0, 253, 15, 253, 98, 11];

  function giveUp(why) {
    const pictures = document.querySelectorAll("#unable img");
    for (let at = 0; at < pictures.length; at++) pictures[at].src = pictures[at].getAttribute("data-src");
    document.querySelector("#unable [data-why=" + why + "]").hidden = false;
    document.getElementById("unable").hidden = false;
    document.getElementById("san").style.display = "none";
  }

  function isRecent() {
    const hasVectors = window.WebAssembly && WebAssembly.validate(new Uint8Array(VECTORS));
    return hasVectors && window.Worker && [].toSorted && CSS.supports("selector(&)");
  }

  if (location.protocol === "file:") return giveUp("file");
  if (!isRecent()) return giveUp("old");
  const script = document.createElement("script");
  script.type = "module";
  script.src = "page/static/browser/start.js";
  script.onerror = function () {
    giveUp("lost");
  };
  document.addEventListener("san-lost", script.onerror);
  document.head.appendChild(script);
})();
