# @package _global_
# The paper's size; needs a GPU. The paper does not give the kicker network's width.
model:
  architecture: paper
  width: 512
  depth: 10
  kicker_width: 128
  kicker_depth: 5
  context: true         # false leaves the policy with the paper's planes alone

optimizer: adamw
batch_size: ${if_cuda:2048,256}
learning_rate: ${if_init:0.00002,${if_cuda:0.0006,0.0003}}
checkpoint_seconds: 120
