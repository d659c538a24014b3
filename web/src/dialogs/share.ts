// Hands the game out: as a link, as SGF, or as a picture.

import { make } from "../../../assets/page/dom.js";
import { dialogOf, field, onClick } from "../controls.ts";
import { write } from "../engine/files.ts";
import { upTo } from "../game.ts";
import { addressOf } from "../link.ts";
import { complain, inform, warn } from "../notice.ts";
import { table } from "../table.ts";

/** Pixels for each unit of the SVG. */
const PNG_SCALE = 2;
/** A browser may start a download long after the click. */
const DOWNLOAD_MS = 60_000;

const dialog = dialogOf("share", () => {
  field("share-link").value = new URL(addressOf(table.state), location.href).href;
});

async function sgf(): Promise<Blob> {
  return new Blob([await write(table.state.game, "sgf")], { type: "application/x-go-sgf" });
}

async function svg(): Promise<Blob> {
  const { game, step } = table.state;
  return new Blob([await write(upTo(game, step), "svg")], { type: "image/svg+xml" });
}

async function png(): Promise<Blob> {
  const image = new Image();
  image.src = URL.createObjectURL(await svg());
  await image.decode().finally(() => URL.revokeObjectURL(image.src));
  const canvas = new OffscreenCanvas(PNG_SCALE * image.width, PNG_SCALE * image.height);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return canvas.convertToBlob();
}

function download(blob: Blob, name: string) {
  const href = URL.createObjectURL(blob);
  Object.assign(make("a", ""), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  dialog.close();
}

async function copyLink() {
  (field("share-link") as HTMLInputElement).select();
  await navigator.clipboard.writeText(field("share-link").value);
  dialog.close();
  inform("The link is copied.");
}

for (const [extension, content] of Object.entries({ sgf, svg, png })) {
  onClick(`save-${extension}`, () => {
    content().then((blob) => download(blob, `game.${extension}`), complain("The file cannot be saved"));
  });
}
onClick("share-copy", () => copyLink().catch(() => warn("The browser refused. Copy the link by hand.")));
