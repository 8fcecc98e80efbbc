// Mirrors `files/decoding.py`. The detector is over a megabyte, so it is loaded only when needed.

import settings from "hotdice/files/encodings.json";
import { chardet } from "jschardet";

/** Null if it is not text. */
function encodingOf(bytes) {
  const likelihood = ({ encoding, confidence }) =>
    confidence * (encoding === "Windows-1252" ? settings.western_odds : 1);
  const guesses = chardet.detectAll(bytes, {
    ignoreThreshold: true,
    maxBytes: bytes.length,
    includeEncodings: settings.encodings,
  });
  return guesses.reduce((a, b) => (likelihood(b) > likelihood(a) ? b : a)).encoding;
}

globalThis.Hotdice.receive(encodingOf);
