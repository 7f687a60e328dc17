// Reads QR codes with the phone's camera. Safari has no reader of its own, so the gateway reads its pictures.

import { call } from "../common/api.js";
import { t } from "../common/language.js";
import { sleep } from "../common/time.js";

const PICTURE_SIDE = 640;
const PAUSE_MS = 150;

async function readerOf(video) {
  if ((await window.BarcodeDetector?.getSupportedFormats())?.includes("qr_code")) {
    const detector = new BarcodeDetector({ formats: ["qr_code"] });
    return async () => (await detector.detect(video))[0]?.rawValue;
  }
  const canvas = document.createElement("canvas");
  canvas.width = canvas.height = PICTURE_SIDE;
  return async () => {
    // The square in the middle, which is what the page shows.
    const { videoWidth: width, videoHeight: height } = video;
    const side = Math.min(width, height);
    const [left, top] = [(width - side) / 2, (height - side) / 2];
    canvas
      .getContext("2d")
      .drawImage(video, left, top, side, side, 0, 0, PICTURE_SIDE, PICTURE_SIDE);
    const picture = await new Promise((resolve) => canvas.toBlob(resolve, "image/jpeg", 0.6));
    return (await call("POST", "/admin/codes/scan", picture, 4000)).code;
  };
}

/**
 * Scans until `stopCamera`. A picture without a code gives null.
 * @param {HTMLVideoElement} video @param {(code: string | null) => Promise<void>} onPicture
 * @param {(error: Error) => void} onFailure Scanning goes on after it.
 */
export async function startCamera(video, onPicture, onFailure) {
  if (!navigator.mediaDevices) throw new Error(t("admin-camera-needs-https"));
  const wanted = { video: { facingMode: "environment", height: { ideal: 720 } } };
  const stream = await navigator.mediaDevices.getUserMedia(wanted).catch(() => {
    throw new Error(t("admin-camera-refused"));
  });
  Object.assign(video, { srcObject: stream, hidden: false });
  await video.play();
  const read = await readerOf(video);
  (async () => {
    for (; video.srcObject === stream; await sleep(PAUSE_MS))
      if (!document.hidden)
        await read()
          .then((code) => onPicture(code ?? null))
          .catch(onFailure);
  })();
}

/** @param {HTMLVideoElement} video */
export function stopCamera(video) {
  for (const track of video.srcObject?.getTracks() ?? []) track.stop();
  Object.assign(video, { srcObject: null, hidden: true });
}
