# @package _global_
# Learn from games against itself.
method: selfplay

batch_size: ${if_paper:${if_cuda:2048,256},${if_cuda:32_768,1024}}
learning_rate: ${if_paper:0.00002,${if_init:${if_cuda:0.0006,0.0002},0.004}}
warm_up_steps: ${if_cuda:20,100}  # a few minutes on a GPU make few steps, but large ones
