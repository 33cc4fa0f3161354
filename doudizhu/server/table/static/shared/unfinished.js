// A person's unfinished games, as the table offers them on arrival and the history lists them.
import { fetchJson } from "doudizhu/shared/api.js";
import { html } from "doudizhu/shared/dom.js";
import { levelName } from "doudizhu/shared/labels.js";
import { addStrings, t } from "doudizhu/shared/language.js";

addStrings({
  unfinishedGames: ["Unfinished games", "没打完的对局"],
  aboutUnfinished: ["A game that you have begun counts as lost until you finish it.", "已经开始的对局，打完之前按输计。"],
  leaveGame: ["This ends the game or challenge at your table.", "这会结束牌桌上的对局或挑战。"],
  leaveAndLose: ["This ends the game at your table, and it counts as lost.", "这会结束牌桌上的对局，并且按输计。"],
  leaveRoom: ["This takes you out of the room. Your points stay yours if you come back by its link.", "这会离开好友房。再用邀请链接回来，积分还是你的。"],
  leaveRoomAndLose: [
    "This takes you out of the room, and its present game counts as lost unless you come back to it. Your points stay yours.",
    "这会离开好友房，不回来打完的话，这一局按输计。你的积分会保留。",
  ],
  roomAt: ["Room, {} of {} deals played", "好友房，已打 {} 副，共 {} 副"],
  goOn: ["Continue", "继续"],
  challengeAt: ["Challenge, {} of {} deals played", "复式挑战，已打 {} 副，共 {} 副"],
});

/** The key of the text that says what leaving an unfinished game costs. */
export function warningFor(isRoom, isAtStake) {
  if (isRoom) return isAtStake ? "leaveRoomAndLose" : "leaveRoom";
  return isAtStake ? "leaveAndLose" : "leaveGame";
}

export const fetchUnfinished = () => fetchJson("seats");

/** `buttons` gives those of one game. */
export function unfinishedList(games, buttons) {
  const row = (game) => html("li", {}, html("span", {}, description(game)), buttons(game));
  return [
    html("h2", {}, t("unfinishedGames")),
    html("ul", { class: "unfinished" }, games.map(row)),
    games.some((game) => game.is_at_stake) && html("p", { class: "small" }, t("aboutUnfinished")),
  ];
}

function description({ level, friends, challenge, room, role, cards_left }) {
  const parts = [
    challenge.deals && t("challengeAt", challenge.played, challenge.deals),
    room?.deals && t("roomAt", room.played, room.deals),
    ...friends.map((name) => name || t("friend")),
    friends.length < 2 && levelName(level),
    role && t(role),
    cards_left && t("cardsLeft", cards_left),
  ];
  return parts.filter(Boolean).join(" · ");
}
