"""The engine's refusals in Simplified Chinese."""

import re

from doudizhu.game.packed.actions import Category

_CATEGORIES = (
    "单张 顺子 对子 连对 三张 飞机 三带一 飞机带单 三带二 飞机带对 四带二 四带两对 炸弹 王炸 不出"
)
_WORDS = {
    **dict(zip((category.label for category in Category), _CATEGORIES.split(), strict=True)),
    "landlord": "地主",
    "down peasant": "地主下家",
    "up peasant": "地主上家",
}
# Each {} stands for the same thing on both sides, and is translated in turn.
_SENTENCES = {
    "'{}' is not a combination: {}": "{} 不成牌型：{}",
    "under these rules the two jokers cannot both be kickers": "本规则下不能同时带大小王",
    "under these rules its kickers cannot repeat a rank like this": "本规则下带的牌不能这样重复",
    "chains stop at the ace, so they hold no 2 or joker": "连牌最大到 A，不能有 2 和王",
    "the ranks of a chain must be consecutive": "连牌的点数必须相连",
    "a {} needs at least {} ranks": "{}至少要连 {} 个点数",
    "four of a kind carries two solos or two different pairs": "四张只能带两张单牌或两个不同的对子",
    "a trio carries one solo or one pair": "三张只能带一张单牌或一个对子",
    "a plane is consecutive trios up to the ace, with one solo each or one pair each": (
        "飞机是相连的三张，最大到 A，每组各带一张单牌或各带一个对子"
    ),
    "solos and pairs cannot be mixed": "单牌和对子不能混着出",
    "the {}'s {} does not beat {}": "{}的 {} 管不上 {}",
    "{} does not beat {}: {}": "{} 管不上 {}：{}",
    "nothing beats the rocket": "王炸最大",
    "that takes a higher bomb or the rocket": "要出更大的炸弹或王炸",
    "that takes a higher {} of {} cards, a bomb or the rocket": (
        "要出更大的{}，同为 {} 张，或炸弹、王炸"
    ),
    "that takes a higher {}, a bomb or the rocket": "要出更大的{}，或炸弹、王炸",
    "the {} has the lead and cannot pass": "轮到{}先出，不能不出",
    "move {}, {}: {}": "第 {} 手 {}：{}",
    "a move is a seat (0, 1 or 2), a comma and cards": "每手牌写作座位号、逗号和牌，如 0,33",
    "{} in {} is not a card; the ranks are {}": "{} 不是牌，见 {}；可用的点数是 {}",
    "{} has {} cards of rank {}; the deck has {}": "{} 里有 {} 张 {}，一副牌只有 {} 张",
    "the {} cannot have played {}: with the hand and the earlier moves, that takes more cards"
    " than the deck has": "{}不可能出过 {}：加上手牌和之前的出牌，超过了一副牌",
    "the {} had only {} cards left to play {} from": "{}只剩 {} 张牌，出不了 {}",
    "the game is over: the {} went out with {}": "牌局已结束：{}打出 {} 后已出完",
    "after these moves the {} holds {} cards, but the hand has {}": (
        "此时{}应有 {} 张牌，手牌却是 {} 张"
    ),
    "there are three public cards, not {}": "底牌是三张，不是 {} 张",
    "the landlord has not played the public {}, and cannot be holding it either": (
        "底牌 {} 地主既没有出过，也不可能还在手里"
    ),
    "no game was found in this text": "这段文字里没有牌局",
    "a request may hold at most {} bytes": "一次最多提交 {} 字节",
    "it is not your turn": "还没轮到你",
    "this table is closed": "这张牌桌已关闭",
    "every table is in use; try again later": "牌桌已满，请稍后再试",
}
_PATTERNS = {
    re.compile(re.escape(english).replace(r"\{\}", "(.+?)")): chinese
    for english, chinese in _SENTENCES.items()
}


def in_chinese(text: str) -> str:
    """What has no translation, such as cards, stays as it is."""
    for pattern, chinese in _PATTERNS.items():
        if match := pattern.fullmatch(text):
            return chinese.format(*map(in_chinese, match.groups()))
    return _WORDS.get(text, text)
