# @package _global_
# Residual convolutions along the ranks; trains on a CPU.
model:
  architecture: compact
  width: 64
  depth: 4
  kicker_width: 48
  kicker_depth: 2
  context: true         # also give the policy the role, cards left, bombs and public cards
  history_rounds: 6     # the rounds that the policy sees turn by turn
  category_rows: true   # false leaves it only the counts of the cards
  kickers: network      # or rule
