// The fields of an item, in its own form and in a sale's.

import { byId, notify } from "../common/dom.js";
import { explain, send } from "./frame.js";

const SHRINK_ABOVE_BYTES = 300 * 1024;
const LONGEST_SIDE = 1400;

/** A camera's photo would cost each buyer megabytes. @param {File} file @returns {Promise<Blob>} */
async function shrunk(file) {
  const image =
    file.size > SHRINK_ABOVE_BYTES &&
    file.type !== "image/gif" &&
    (await createImageBitmap(file).catch(() => null));
  if (!image) return file;
  const scale = Math.min(1, LONGEST_SIDE / Math.max(image.width, image.height));
  const canvas = new OffscreenCanvas(
    Math.ceil(image.width * scale),
    Math.ceil(image.height * scale),
  );
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  const smaller = await canvas.convertToBlob({
    type: file.type === "image/jpeg" ? file.type : "image/webp",
    quality: 0.85,
  });
  return smaller.size < file.size ? smaller : file;
}

/** @param {HTMLFormElement} form */
export function itemFields(form) {
  const { item_name: name, description, image_url: address, picture } = form.elements;
  let upload;

  const preview = () => {
    byId("preview").hidden = !address.value;
    if (address.value) byId("preview").src = address.value;
  };
  const sendPicture = async (file) => {
    notify(byId("picture-notice"), "Uploading…", "info");
    try {
      address.value = (await send("POST", "/pictures", await shrunk(file))).url;
      notify(byId("picture-notice"), "");
      preview();
    } catch (error) {
      picture.value = "";
      notify(byId("picture-notice"), explain(error));
      return error;
    }
  };
  address.addEventListener("change", preview);
  picture.addEventListener("change", () => {
    if (picture.files.length) upload = sendPicture(picture.files[0]);
  });

  return {
    /** @param {any} [item] */
    show(item) {
      [name.value, description.value, address.value] = [
        item?.name ?? "",
        item?.description ?? "",
        item?.image_url ?? "",
      ];
      preview();
    },
    async read() {
      const failure = await upload;
      upload = undefined;
      if (failure)
        throw new Error(
          "The picture was not uploaded. Choose another, or save again to go without.",
        );
      return {
        name: name.value.trim(),
        description: description.value,
        image_url: address.value.trim() || null,
      };
    },
  };
}
