// The fields of an item, in its own form and in a sale's.

import { el, fill, notify } from "../common/dom.js";
import { t } from "../common/language.js";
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

/** Gives its address. @param {File} file @returns {Promise<string>} */
export const uploadPicture = async (file) =>
  (await send("POST", "/pictures", await shrunk(file))).url;

/** @param {HTMLFormElement} form */
export function itemFields(form) {
  const { item_name: name, description, image_url: address, picture, photos } = form.elements;
  const notice = form.querySelector(".picture-notice");
  let further = [];
  /** Gives the failure, if one of the uploads had one. */
  let uploads = Promise.resolve();

  const preview = () => {
    const photo = (url, at) => {
      const onclick = () => {
        further.splice(at, 1);
        preview();
      };
      return el(
        "div.photo",
        {},
        el("img.preview", { src: url, alt: t("admin-photo-alt", { number: at + 2 }) }),
        el("button.link", { type: "button", onclick }, t("admin-remove-photo")),
      );
    };
    fill(
      form.querySelector(".previews"),
      address.value ? el("img.preview", { src: address.value, alt: t("admin-picture-alt") }) : null,
      further.map(photo),
    );
  };
  const upload = async (input, take) => {
    notify(notice, t("admin-uploading"), "info");
    try {
      for (const file of input.files) take(await uploadPicture(file));
      notify(notice, "");
    } catch (error) {
      notify(notice, explain(error));
      return error;
    } finally {
      input.value = "";
      preview();
    }
  };
  const onChoice = (input, take) =>
    input.addEventListener("change", () => {
      uploads = uploads.then(() => upload(input, take));
    });
  address.addEventListener("change", preview);
  onChoice(picture, (url) => Object.assign(address, { value: url }));
  onChoice(photos, (url) =>
    address.value ? further.push(url) : Object.assign(address, { value: url }),
  );

  return {
    /** @param {any} [item] */
    show(item) {
      [name.value, description.value, address.value] = [
        item?.name ?? "",
        item?.description ?? "",
        item?.image_url ?? "",
      ];
      further = [...(item?.photos ?? [])];
      preview();
    },
    async read() {
      const failure = await uploads;
      uploads = Promise.resolve();
      if (failure) throw new Error(t("admin-upload-failed"));
      return {
        name: name.value.trim(),
        description: description.value,
        image_url: address.value.trim() || null,
        photos: [...further],
      };
    },
  };
}
