# @package _global_
# All that the DeepRocket paper states about its training. docs/training.md lists what it leaves open.
defaults:
  - override /model: paper

recipe: paper
role: each
ratings: false
model:
  context: false

optimizer: sgd
batch_size: 256
select_by: adp
check_deals: ${if_cuda:10_000,null}

# Our choices
kicker_batch_size: 32
learning_rate: ${if_init:0.005,0.05}
weight_decay: 0
warm_up_steps: 100
