# @package _global_
# The paper's size; needs a GPU. The paper does not give the kicker network's width.
model:
  architecture: paper
  width: 512
  depth: 10
  kicker_width: 128
  kicker_depth: 5
  context: true         # false leaves the policy with the paper's planes alone
