# @package _global_
# Learn from games against itself.
method: selfplay

optimizer: muon
batch_size: ${if_cuda:32_768,1024}
learning_rate: ${if_init:${if_cuda:0.0006,0.0002},0.004}
