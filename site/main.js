// The page: it draws the game, takes your turns, and lets the exported player take the others.
import * as Game from "doudizhu/game.js";
import { loadPlayer } from "doudizhu/player.js";
import { cardBack, cardRow } from "doudizhu/shared/cards.js";
import { fill, html } from "doudizhu/shared/dom.js";
import { handOf } from "doudizhu/shared/hand.js";
import { addStrings, switchLanguage, t, translatePage } from "doudizhu/shared/language.js";
import { STRINGS } from "doudizhu/strings.js";

const YOU = 0;
const TEMPERATURES = { easy: 4, normal: 2, hard: 0 };
const PAUSE_MS = 700;
const SAVED = "doudizhu-site-1";

const element = (id) => document.getElementById(id);
const hand = handOf(element("hand"));

let { game, scores, strength } = JSON.parse(localStorage.getItem(SAVED)) ?? { game: Game.deal(), scores: [0, 0, 0], strength: "normal" };
let player;
/** The line above the buttons, as a text's key and its values. */
let status = ["site.loading"];
/** Each is a text's key and what a click does. The last is the main one. */
let buttons = [];

const save = () => localStorage.setItem(SAVED, JSON.stringify({ game, scores, strength }));

function show(newStatus, newButtons = buttons) {
  [status, buttons] = [newStatus, newButtons];
  for (const one of Game.PLAYERS) fill(element(`player-${one}`), seat(one));
  fill(element("public"), Game.isBidding(game) ? game.public.map(() => cardBack()) : cardRow(game.public));
  fill(element("stake"), Game.stakeOf(game) > 0 && t("site.stake", Game.stakeOf(game)));
  fill(element("status"), t(...status));
  const button = ([key, onclick], at) => html("button", { onclick, class: at === buttons.length - 1 && "primary" }, t(key));
  fill(element("buttons"), buttons.map(button));
  hand.show(game.hands[YOU]);
}

function seat(one) {
  const role = !Game.isBidding(game) && html("span", { class: "tag" }, t(one === game.landlord ? "landlord" : "peasant"));
  const left = one !== YOU && html("p", {}, t("cardsLeft", game.hands[one].length));
  const name = html("p", {}, html("b", {}, t(`site.player${one}`)), role);
  const score = html("p", { class: "score" }, t("site.score", scores[one]));
  return [html("div", { class: "name" }, name, score), left, html("div", { class: "turn" }, lastWord(one))];
}

function lastWord(one) {
  if (Game.isOver(game) && one !== YOU && game.hands[one].length) return cardRow(game.hands[one]);
  const turn = Game.latestTurn(game, one);
  if (turn === undefined || (one === Game.toMove(game) && !Game.isOver(game))) return null;
  if (Game.isBidding(game)) return t(`site.bid${turn}`);
  const count = ([rank]) => turn.filter((card) => card[0] === rank).length;
  return turn.length ? cardRow(turn.toSorted((a, b) => count(b) - count(a))) : t("pass"); // kickers last
}

function pause(key) {
  show([key], []);
  return new Promise((resume) => setTimeout(resume, PAUSE_MS));
}

function yourBid(advised, legal) {
  return new Promise((choose) => {
    const hint = ["hint", () => show([`site.advice${advised}`])];
    show(["site.yourBid"], [hint, ...legal.map((bid) => [`site.bid${bid}`, () => choose(bid)])]);
  });
}

async function yourMove(view) {
  const [advised, mayPass] = [await player.move(view), await player.allows(view, [])];
  return new Promise((choose) => {
    function hint() {
      hand.select(advised);
      show([advised.length ? "site.advicePlay" : "site.advicePass"]);
    }
    async function play() {
      const cards = hand.selection();
      if (!cards.length) show(["selectFirst"]);
      else if (await player.allows(view, cards)) choose(cards);
      else show([mayPass ? "site.doesNotBeat" : "site.noCombination"]);
    }
    const pass = mayPass ? [["pass", () => choose([])]] : [];
    show([mayPass ? "yourTurn" : "yourLead"], [["hint", hint], ...pass, ["play", play]]);
  });
}

/** The game after its next step. */
async function step() {
  const [view, isYours] = [Game.viewOf(game), Game.toMove(game) === YOU];
  if (Game.isOver(game)) {
    const points = Game.pointsOf(game, YOU);
    await new Promise((next) => show([points > 0 ? "site.won" : "site.lost", Math.abs(points)], [["site.again", next]]));
    return Game.deal();
  }
  if (Game.isBidding(game)) {
    const { bid, legal } = await player.bid(view.hand, game.bids);
    if (isYours && legal.length) return Game.afterBid(game, await yourBid(bid, legal));
    await pause(legal.length ? "thinking" : Game.stakeOf(game) ? "site.auctionOver" : "site.allPassed");
    return legal.length ? Game.afterBid(game, bid) : Game.afterAuction(game);
  }
  if (isYours) return Game.afterMove(game, await yourMove(view));
  await pause("thinking");
  return Game.afterMove(game, await player.move(view, TEMPERATURES[strength]));
}

async function run() {
  player = await loadPlayer("player.onnx");
  // Only now, so that the browser has the large files already and need not fetch them twice.
  navigator.serviceWorker?.register("offline.js");
  navigator.serviceWorker?.ready.then(() => (element("offline").hidden = false));
  for (;;) {
    save();
    const endsSelection = Game.toMove(game) === YOU || Game.isOver(game);
    game = await step();
    if (endsSelection) hand.select([]);
    if (Game.isOver(game)) scores = scores.map((score, one) => score + Game.pointsOf(game, one));
  }
}

addStrings(STRINGS);
translatePage();
show(status);
element("strength").value = strength;
element("strength").onchange = ({ target }) => {
  strength = target.value;
  save();
};
element("language").onclick = () => {
  switchLanguage();
  show(status);
};
run().catch((error) => show(["site.failed", error.message], [["retry", () => location.reload()]]));
