// What the table asks of the user: the prompt and the buttons.
import { html } from "doudizhu/shared/dom.js";
import { t } from "doudizhu/shared/language.js";
import { nameAt } from "doudizhu/table/people.js";

/** The prompt and the words on offer before the card play. The first word passes. */
function question({ phase, auction, stake }) {
  if (phase === "doubling") return ["yourDouble", ["noDouble", "double"]];
  if (auction !== "rob") return ["yourBid", ["bid0", "bid1", "bid2", "bid3"]];
  return stake ? ["yourRob", ["noRob", "rob"]] : ["yourCall", ["noCall", "call"]];
}

export function promptFor(table) {
  const { game, chairs } = table;
  if (table.is_room_over) return chairs[0].wants_next_deal ? t("waitingForOthers") : "";
  if (!game) return t(table.has_started ? "waitingForDeal" : "waitingForFriends");
  if (chairs[0].status === "replaced") return t("youAreReplaced");
  if (table.result && table.challenge) return table.has_step && !chairs[0].wants_next_deal ? t("masterPlaying") : "";
  if (table.result) return chairs[0].wants_next_deal && !table.has_step ? t("waitingForOthers") : "";
  if (game.turn === null) return t("passedOut");
  if (game.turn !== 0) return table.has_step ? "" : t("waitingFor", nameAt(table, game.turn));
  if (game.phase !== "playing") return t(question(game)[0]);
  return t(!game.can_play ? "cannotBeat" : game.can_pass ? "yourTurn" : "yourLead");
}

/** Ignores the second click of a double click: by then another button may be in the same place. */
function button(key, act, { label = key, enabled = true, style, title } = {}) {
  const onclick = (event) => event.detail < 2 && act();
  return html("button", { "data-key": key, class: style, disabled: !enabled, title: title && t(title), onclick }, t(label));
}

/** While `isResultNew`, nothing leads away from it but the review, so that a key meant for the game cannot. */
export function actions(table, handlers, isResultNew) {
  const { game, room, allows_aids } = table;
  const { send } = handlers;
  if (!game) return !table.has_started && button("startNow", () => send("start"));
  if (table.result) return [button("review", handlers.review, { label: "reviewIt" }), wayOn(table, handlers, !isResultNew)];
  if (table.chairs[0].status === "replaced") return button("takeBack", () => send("return"), { style: "primary" });
  const handOver = room && button("handOver", () => send("hand-over"), { title: "aboutHandOver" });
  const hint = allows_aids && button("hint", handlers.hint, { enabled: game.turn === 0 });
  if (game.phase !== "playing") {
    const say = (word, index) =>
      button(word, () => send("say", { word }), { enabled: game.words.includes(word), style: index > 0 && "primary word" });
    return [handOver, hint, question(game)[1].map(say)];
  }
  // Quick clicks are how one steps, so each of them counts.
  const reply = { "data-key": "reply", disabled: !game.replies.length, title: t("aboutNextReply"), onclick: handlers.nextReply };
  return [
    handOver,
    allows_aids && button("undo", () => send("undo"), { enabled: table.can_undo }),
    hint,
    html("button", reply, t("nextReply")),
    button("pass", () => send("play", { cards: [] }), { enabled: game.can_pass, style: game.can_pass && !game.can_play && "primary" }),
    button("play", handlers.play, { enabled: game.can_play, style: "primary" }),
  ];
}

/** The button that follows a result. */
function wayOn({ challenge, chairs: [you], is_room_over, can_deal, has_step }, { send, newTable }, isOffered) {
  const primary = (key, label, act, enabled) => button(key, act, { label, enabled: enabled && isOffered, style: "primary" });
  if (is_room_over) return primary("rematch", "room rematch", () => send("rematch"), !you.wants_next_deal);
  if (you.status === "replaced") return primary("takeBack", "takeBack", () => send("return"), true);
  if (challenge && challenge.games.length === challenge.deals) return primary("again", "newTable", newTable, !has_step);
  return primary("deal", "nextDeal", () => send("deal"), can_deal);
}
