// The table's sounds. They are short tones made in the browser, and off unless the user turns them on.
import { preferences } from "doudizhu/table/setup.js";

/** The wave, the seconds for each note, and the notes in hertz. */
const SOUNDS = {
  cards: ["triangle", 0.07, [440]],
  pass: ["sine", 0.07, [260]],
  bomb: ["sawtooth", 0.14, [130, 90, 60]],
  turn: ["sine", 0.12, [660, 880]],
  won: ["triangle", 0.14, [523, 659, 784, 1047]],
  lost: ["triangle", 0.2, [392, 330, 262]],
  warning: ["square", 0.15, [880, 660, 880, 660]],
};
const VOLUME = 0.15;

let audio = null;

/** A browser lets a page make sound only after a touch or a key. */
function wake() {
  if (preferences.sound) (audio ??= new AudioContext()).resume();
}

/** One after another. */
export function playSounds(...names) {
  wake();
  if (!preferences.sound || audio.state !== "running") return; // or the sounds would pile up until it runs
  let time = audio.currentTime;
  for (const [type, seconds, notes] of names.filter(Boolean).map((name) => SOUNDS[name])) {
    for (const frequency of notes) {
      const [tone, volume] = [new OscillatorNode(audio, { type, frequency }), new GainNode(audio)];
      volume.gain.setValueAtTime(VOLUME, time).exponentialRampToValueAtTime(VOLUME / 100, time + seconds);
      tone.connect(volume).connect(audio.destination);
      tone.start(time);
      tone.stop((time += seconds));
    }
  }
}

/** For what has happened between two snapshots of a table. */
export function soundChange(table, before) {
  const [events, earlier] = [table, before].map((one) => one.game?.events ?? []);
  const isYourTurn = (one) => one.game?.turn === 0 && one.chairs[0].status === "playing";
  playSounds(
    events.length > earlier.length && soundOf(events.at(-1)),
    table.result && !before.result && (table.result.points > 0 ? "won" : "lost"),
    isYourTurn(table) && !isYourTurn(before) && "turn",
    table.seconds_left !== null && before.seconds_left === null && "warning",
  );
}

function soundOf({ move = "pass" }) {
  if (move === "pass") return "pass";
  return /^(SB|(.)\2{3})$/.test(move) ? "bomb" : "cards";
}

for (const gesture of ["pointerup", "keydown"]) window.addEventListener(gesture, wake);
