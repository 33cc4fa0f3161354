# @package _global_
# Learn to bid, from what the self-play critic expects of each landlord.
method: bidding

opponent: selfplay      # plays the cards of both sides in the checks
minutes: 2
optimizer: adamw
batch_size: 1024
learning_rate: 0.002
