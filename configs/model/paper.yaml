# @package _global_
# The paper's size; needs a GPU. The paper does not give the kicker network's width.
model:
  architecture: paper
  width: 512
  depth: 10
  kicker_width: 128
  kicker_depth: 5
  context: true         # false leaves the policy with the paper's planes alone
  history_rounds: 6     # the rounds that the policy sees turn by turn
  category_rows: true   # false leaves it only the counts of the cards
  kickers: network      # or rule
