/** Sounds, synthesised. A browser with no audio simply stays quiet. */

import { isMuted } from "../preferences.js";

const PENTATONIC = [0, 2, 4, 7, 9];

/** @type {AudioContext | undefined} */
let audio;

function unlock() {
  try {
    audio ??= new AudioContext();
    audio.resume().catch(() => {});
  } catch {
    audio = undefined;
  }
}
// Browsers allow audio only after a gesture.
addEventListener("click", unlock, { capture: true });

/**
 * @param {number[]} semitones From middle C, played one after another.
 * @param {number} seconds
 * @param {OscillatorType} [type]
 */
function play(semitones, seconds, type = "triangle") {
  if (audio?.state !== "running" || isMuted()) return;
  for (const [index, semitone] of semitones.entries()) {
    const at = audio.currentTime + index * 0.11;
    const tone = new OscillatorNode(audio, { type, frequency: 261.63 * 2 ** (semitone / 12) });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setValueAtTime(0, at).linearRampToValueAtTime(0.16, at + 0.008);
    volume.gain.exponentialRampToValueAtTime(0.001, at + seconds);
    tone.connect(volume).connect(audio.destination);
    tone.start(at);
    tone.stop(at + seconds);
  }
}

export const sounds = {
  /** @param {number} streak Each card of a streak is a note higher. */
  move(streak) {
    const step = Math.min(streak, 14);
    play([streak ? PENTATONIC[step % 5] + 12 * Math.floor(step / 5) : -7], streak ? 0.22 : 0.09);
  },
  refuse: () => play([-14, -17], 0.12),
  tick: () => play([7], 0.12, "sine"),
  go: () => play([19], 0.45, "sine"),
  notice: () => play([12, 16], 0.15, "sine"),
  win: () => play([0, 4, 7, 12, 16, 19, 24], 0.6),
};
