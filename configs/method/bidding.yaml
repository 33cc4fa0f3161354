# @package _global_
# Learn to bid, from what the self-play critic expects of each landlord, or from the bids in records.
method: bidding

opponent: selfplay      # plays the cards of both sides in the checks
minutes: 2
epochs: ${if_records:30,null}
select_by: ${if_records:loss,adp}
optimizer: adamw
batch_size: 1024
learning_rate: ${if_init:0.0005,0.002}
