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
function button(key, act, { label = key, enabled = true, style } = {}) {
  const onclick = (event) => event.detail < 2 && act();
  return html("button", { "data-key": key, class: style, disabled: !enabled, onclick }, t(label));
}

export function actions(table, handlers) {
  const { game, allows_aids } = table;
  const { send } = handlers;
  if (!game) return !table.has_started && button("startNow", () => send("start"));
  if (table.chairs[0].status === "replaced") return button("takeBack", () => send("return"), { style: "primary" });
  if (table.result) {
    const isLast = table.challenge && table.challenge.games.length === table.challenge.deals;
    return [
      button("review", handlers.review, { label: "reviewIt" }),
      isLast
        ? button("again", handlers.newTable, { label: "newTable", enabled: !table.has_step, style: "primary" })
        : button("deal", () => send("deal"), { label: "nextDeal", enabled: table.can_deal, style: "primary" }),
    ];
  }
  const hint = allows_aids && button("hint", handlers.hint, { enabled: game.turn === 0 });
  if (game.phase !== "playing") {
    const say = (word, index) =>
      button(word, () => send("say", { word }), { enabled: game.words.includes(word), style: index > 0 && "primary word" });
    return [hint, question(game)[1].map(say)];
  }
  return [
    allows_aids && button("undo", () => send("undo"), { enabled: table.can_undo }),
    hint,
    button("pass", () => send("play", { cards: [] }), { enabled: game.can_pass, style: game.can_pass && !game.can_play && "primary" }),
    button("play", handlers.play, { enabled: game.can_play, style: "primary" }),
  ];
}
