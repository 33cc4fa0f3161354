// The texts that teach the game, in English and in Simplified Chinese.
import { addStrings } from "doudizhu/shared/language.js";

addStrings({
  "learn goal": ["The goal", "目标"],
  "learn goal 1": [
    "Three people play. One is the landlord, and plays alone against the other two, the peasants. Whoever runs out of cards first wins for their side, so when one peasant goes out, both win.",
    "三个人玩：一个是地主，独自对抗另外两个农民。谁先把牌出完，谁那一方就赢，所以一个农民出完，两个农民都赢。",
  ],
  "learn goal 2": [
    "The deck has 54 cards. Each player is dealt 17, and 3 stay face down. An auction decides who is the landlord. The landlord shows those 3, the public cards, and takes them.",
    "一副牌 54 张，每人发 17 张，留 3 张扣着。通过叫牌决定谁当地主。这 3 张是底牌，亮给大家看后归地主。",
  ],

  "learn order": ["The order of the cards", "牌的大小"],
  "learn order 1": [
    "The 3 is lowest. The 2 is above the ace, and above it are only the small joker (black, ☆) and the big joker (red, ★). Suits do not matter.",
    "3 最小。2 比 A 大，比 2 大的只有小王（黑色，☆）和大王（红色，★）。花色不分大小。",
  ],
  "learn lowest": ["lowest", "最小"],
  "learn highest": ["highest", "最大"],

  "learn turns": ["Taking turns", "怎么出牌"],
  "learn turns 1": [
    "The landlord leads, by playing any combination. Each player in turn then passes, or beats the last play with a higher combination of the same kind and as many cards. A bomb or the rocket also beats other kinds.",
    "地主先出，可以出任何一种牌型。之后每人轮流，要么不出，要么用牌型相同、张数相同而更大的牌压过上一手。炸弹和王炸还能压别的牌型。",
  ],
  "learn turns 2": [
    "You may pass even if you could play, and play again later. After two passes in a row, whoever played last leads anything they like. The down peasant plays after the landlord, and the up peasant before.",
    "能压也可以不出，之后轮到你还能再出。连续两家不出，最后出牌的人就重新任意出牌。地主下家在地主之后出，地主上家在地主之前出。",
  ],
  "learn turn 1": ["leads a pair", "先出一个对子"],
  "learn turn 2": ["beats it with a higher pair", "用更大的对子压过"],
  "learn turn 3": ["lets the partner keep it", "不压队友的牌"],
  "learn turn 4": ["beats it again", "再压回来"],
  "learn turn 5": ["has no higher pair", "没有更大的对子"],
  "learn turn 6": ["so the landlord leads anew", "于是地主重新出牌"],

  "learn combinations": ["The combinations", "牌型"],
  "learn combinations 1": [
    "Extra cards that go along with a trio or a four are kickers. They never decide which play is higher. A chain can reach the ace, but holds no 2 and no joker. By the standard rules, one play may not have both jokers as kickers.",
    "三张或四张后面带的牌不参与比大小。顺子、连对和飞机最大到 A，不能连 2 和王。按标准规则，大小王不能一起带。",
  ],
  "learn beats": ["beats", "大于"],
  "learn solo": ["Solo", "单张"],
  "learn about solo": ["Any one card.", "任意一张牌。"],
  "learn pair": ["Pair", "对子"],
  "learn about pair": ["Two cards of one rank.", "点数相同的两张牌。"],
  "learn trio": ["Trio", "三张"],
  "learn about trio": ["Three cards of one rank.", "点数相同的三张牌。"],
  "learn trio_with_solo": ["Trio with a solo", "三带一"],
  "learn about trio_with_solo": ["A trio and one other card. The trio decides.", "三张带一张单牌，只比三张。"],
  "learn trio_with_pair": ["Trio with a pair", "三带二"],
  "learn about trio_with_pair": ["A trio and a pair. The trio decides.", "三张带一个对子，只比三张。"],
  "learn solo_chain": ["Chain", "顺子"],
  "learn about solo_chain": ["Five or more cards in a row.", "五张或更多连续的单牌。"],
  "learn pair_chain": ["Pair chain", "连对"],
  "learn about pair_chain": ["Three or more pairs in a row.", "三个或更多连续的对子。"],
  "learn trio_chain": ["Trio chain", "飞机"],
  "learn about trio_chain": ["Two or more trios in a row.", "两个或更多连续的三张。"],
  "learn plane_with_solos": ["Plane with solos", "飞机带单"],
  "learn about plane_with_solos": ["A trio chain, and one more card for each trio.", "飞机的每个三张各带一张单牌。"],
  "learn plane_with_pairs": ["Plane with pairs", "飞机带对"],
  "learn about plane_with_pairs": ["A trio chain, and a pair for each trio.", "飞机的每个三张各带一个对子。"],
  "learn four_with_solos": ["Four with two solos", "四带二"],
  "learn about four_with_solos": ["Four of a rank and two more cards. It is no bomb.", "四张带两张单牌，不算炸弹。"],
  "learn four_with_pairs": ["Four with two pairs", "四带两对"],
  "learn about four_with_pairs": ["Four of a rank and two pairs. It is no bomb.", "四张带两个对子，不算炸弹。"],
  "learn bomb": ["Bomb", "炸弹"],
  "learn about bomb": ["Four of a rank. It beats all but a higher bomb or the rocket.", "点数相同的四张牌。除了更大的炸弹和王炸，什么都能压。"],
  "learn rocket": ["Rocket", "王炸"],
  "learn about rocket": ["Both jokers. It beats everything.", "大王加小王，最大的牌。"],

  "learn auction": ["The auction", "叫牌"],
  "learn auction 1": [
    "The landlord wins or loses twice as much as a peasant, so bid with a strong hand: jokers, 2s, bombs, and few low solos. If all three pass, the cards are dealt again. There are two auctions, and you choose one under New table.",
    "地主的输赢是农民的两倍，所以牌好才叫：有王、有 2、有炸弹，小的单牌少。三家都不叫就重新发牌。叫牌有两种方式，在“新开一桌”里选。",
  ],
  "learn auction points": [
    "Each player speaks once, and passes or bids 1, 2 or 3, higher than any bid before. A 3 ends the auction. The highest bidder is the landlord, and that bid is the stake.",
    "每人说一次：不叫，或者叫 1、2、3 分，而且要比前面的高。有人叫 3 分就结束。叫得最高的当地主，叫的分就是底分。",
  ],
  "learn auction rob": [
    "The players in turn pass, or call to be the landlord at stake 1. After a call, each who has not yet spoken may rob the seat, and if anyone does, the caller may rob it back. Each robbery doubles the stake. The last to call or rob is the landlord.",
    "轮流选择叫地主或不叫，底分是 1。有人叫了之后，还没说过话的人各可以抢一次；有人抢的话，叫的人还可以抢回来。每抢一次底分翻倍，最后叫或抢的人当地主。",
  ],
  "learn auction double": [
    "Once the landlord has the public cards, each player chooses in secret whether to double.",
    "地主拿到底牌后，每人各自决定是否加倍，三家选完才亮出。",
  ],

  "learn score": ["The score", "计分"],
  "learn score 1": [
    "If the landlord wins, each peasant pays the landlord the stake. If the peasants win, the landlord pays it to each of them. Each of these doubles the payment:",
    "地主赢了，每个农民付给地主一份底分；农民赢了，地主付给每个农民一份。下面每一项都让这份分数翻倍：",
  ],
  "learn score bomb": ["Each bomb or rocket, whoever plays it.", "每个炸弹或王炸，不论是谁出的。"],
  "learn score spring": ["A spring: the landlord goes out before the peasants have played a card.", "春天：地主出完了，农民一张牌都没出。"],
  "learn score antiSpring": ["An anti-spring: the peasants win, and the landlord has played only the first lead.", "反春：农民赢了，而地主只出了第一手牌。"],
  "learn score double": [
    "A double. The landlord's counts for both payments, and a peasant's only for that peasant's.",
    "加倍：地主加倍对两个农民都算，农民加倍只算自己那一份。",
  ],
  "learn score example": [
    "Say the stake is 3, one bomb is played, and the landlord wins. Each peasant pays 3 × 2 = 6, and the landlord gets 12.",
    "比如底分 3 分，出了一个炸弹，地主赢了：每个农民付 3 × 2 = 6 分，地主得 12 分。",
  ],

  "learn table": ["At the table", "在牌桌上"],
  "learn table select": [
    "Tap cards or drag across them, then press Play. If they make no legal play, the table says why.",
    "点一下或滑过去选牌，再按“出牌”。不能这样出的话，牌桌会告诉你原因。",
  ],
  "learn table help": [
    "Beat it steps through your plays that beat the last one. Hint shows what the strongest agent would do, and Undo takes your move back.",
    "“可出”依次选出能压过上一手的牌。“提示”给出最强的电脑会怎么打，“悔牌”收回你刚才的一手。",
  ],
  "learn table counter": [
    "The card counter shows, under each rank, how many of its cards you have not seen: they are neither played nor in your hand.",
    "记牌器里每个点数下面的数字，是你还没见到的张数：既没打出，也不在你手里。",
  ],
  "learn table review": ["After a game, its review shows where you could have done better.", "打完一局，复盘会指出哪里可以打得更好。"],
});
