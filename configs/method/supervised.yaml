# @package _global_
# Learn the moves of recorded games.
method: supervised

epochs: ${if_init:4,null}
# A few games end the run early in this long rise, which spares the network. Many reach the full rate.
warm_up_steps: ${if_init:1000,100}
