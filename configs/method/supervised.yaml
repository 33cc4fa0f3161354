# @package _global_
# Learn the moves of recorded games.
method: supervised
