# @package _global_
# Learn how `teacher`, a self-play network, rates its likeliest moves.
method: distill

learning_rate: ${if_paper:0.00006,${if_init:0.001,0.005}}
