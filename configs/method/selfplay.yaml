# @package _global_
# Learn by PPO from games against itself.
method: selfplay

optimizer: muon
batch_size: 1024
learning_rate: ${if_init:0.0002,0.004}
