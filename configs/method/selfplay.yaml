# @package _global_
# Learn by PPO from games against itself.
method: selfplay

optimizer: muon
batch_size: 1024
learning_rate: 0.004
