// What browsers make of a photo's file, where they differ: some show the half of one that is cut
// short, and most ignore how a PNG or a WebP says that it is turned.

const ORIENTATION = 0x0112;
const [START_OF_SCAN, END_OF_IMAGE] = [0xda, 0xd9];

const textAt = (bytes, at, length = 4) => String.fromCharCode(...bytes.subarray(at, at + length));
const viewOf = (bytes) => new DataView(bytes.buffer, bytes.byteOffset, bytes.length);

/** EXIF's number, from 1 for upright to 8. */
function orientationIn(exif) {
  try {
    const tiff = exif.subarray(textAt(exif, 0) === "Exif" ? 6 : 0);
    const [view, little] = [viewOf(tiff), textAt(tiff, 0, 2) === "II"];
    const first = view.getUint32(4, little) + 2;
    const entries = Array.from({ length: view.getUint16(first - 2, little) }, (_, entry) => first + 12 * entry);
    const entry = entries.find((at) => view.getUint16(at, little) === ORIENTATION);
    return entry ? view.getUint16(entry + 8, little) : 1;
  } catch {
    return 1;
  }
}

function png(bytes) {
  const found = { parts: [bytes], orientation: 1, whole: false };
  for (let at = 8, end; at + 12 <= bytes.length && !found.whole; at = end) {
    end = at + 12 + viewOf(bytes).getUint32(at);
    found.whole = textAt(bytes, at + 4) === "IEND";
    if (textAt(bytes, at + 4) === "eXIf") Object.assign(found, { parts: [bytes.subarray(0, at), bytes.subarray(end)], orientation: orientationIn(bytes.subarray(at + 8, end)) });
  }
  return found;
}

function webp(bytes) {
  const found = { parts: [bytes], orientation: 1, whole: viewOf(bytes).getUint32(4, true) + 8 <= bytes.length };
  for (let at = 12, size; at + 8 <= bytes.length; at += 8 + size + (size % 2)) {
    size = viewOf(bytes).getUint32(at + 4, true);
    if (textAt(bytes, at) === "EXIF") Object.assign(found, { parts: [bytes.subarray(0, at), "JUNK", bytes.subarray(at + 4)], orientation: orientationIn(bytes.subarray(at + 8)) });
  }
  return found;
}

/** Every browser turns a JPEG. Its thumbnail, which has an end of its own, lies before the scan. */
function jpeg(bytes) {
  let at = 2;
  while (at + 4 <= bytes.length && bytes[at] === 0xff && bytes[at + 1] !== START_OF_SCAN) at += bytes[at + 1] === 0xff ? 1 : 2 + viewOf(bytes).getUint16(at + 2);
  do at = bytes.indexOf(0xff, at + 1);
  while (at > 0 && bytes[at + 1] !== END_OF_IMAGE);
  return { parts: [bytes], orientation: 1, whole: at > 0 };
}

/** Whether the file is `whole`, and a `blob` of it that is still to be turned by `orientation`. */
export async function examined(file) {
  const bytes = new Uint8Array(await file.arrayBuffer());
  const read = textAt(bytes, 1, 3) === "PNG" ? png : textAt(bytes, 8) === "WEBP" ? webp : textAt(bytes, 0, 2) === "\xff\xd8" && jpeg;
  const { parts, orientation, whole } = read ? read(bytes) : { parts: [file], orientation: 1, whole: true };
  return { blob: new Blob(parts), orientation, whole };
}
