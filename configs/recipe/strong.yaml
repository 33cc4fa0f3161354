# @package _global_
# The strongest agent that this machine can train in `minutes`. See docs/strong.md.
defaults:
  - override /method: selfplay

recipe: strong
init: selfplay
minutes: 240

selfplay:
  tables: ${if_cuda:16_384,4096}
  horizon: 32
  steps_per_round: 4
  gae_lambda: 0.85
  auction_share: 0.3
  first_entropy: 0.017
  last_entropy: 0.017

batch_size: ${if_cuda:32_768,8192}
learning_rate: 0.0004
warm_up_steps: 20
schedule: averaged
checkpoint_seconds: 120

opponent: selfplay
select_by: duel
checks: 4
check_deals: ${if_cuda:50_000,10_000}
final_deals: ${if_cuda:50_000,10_000}
