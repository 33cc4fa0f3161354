# @package _global_
# Learn the moves of recorded games.
method: supervised

epochs: ${if_init:4,null}
