defaults:
  - train_schema
  - _self_
  - model: compact
  - method: supervised
  - recipe: null
  - app

# Trained weights need gentler settings than random ones: ${if_init:A,B} is A with init, else B.
# A GPU needs larger batches than a CPU: ${if_cuda:A,B} is A where the device is CUDA, else B.
# ${if_records:A,B} is A with records or sql, else B.
# The paper's large network needs its own: ${if_paper:A,B} is A where that is trained, else B.
recipe: null            # paper: all that the paper states; strong: the strongest agent in the time
init: null              # start from this agent's weights, and take its shape
network: null           # your own torch module in place of the policy: python:FILE.py:NAME
out: null               # the run's folder; by default a new one under runs/
resume: null            # carry on the run in this folder
seed: 0

# What method=supervised learns from. With records, method=bidding learns their bids.
records: null           # a file, folder or glob, or a [list] of them; by default, generate games
sql: null               # a file with a DuckDB query that gives one row a game
columns: {}             # for a table with other headers: columns.FIELD=HEADER
jokers: null            # how the records spell the jokers: SMALL,BIG
numbers: null           # what their card numbers are: douzero, ranks, ids or ids13
encoding: null          # of their text, if it is not UTF-8, UTF-16, UTF-32 or GBK
player: null            # learn only the turns of the player of this name
min_rating: null        # learn only the turns of players rated this or higher
max_rating: null        # or this or lower
ratings: true           # where records have ratings, learn them as an input, for mimic:RUN:RATING
teacher: selfplay       # the agent that plays the generated games; or that method=distill learns from
games: ${if_cuda:400_000,50_000}  # how many to generate
role: all               # or landlord, down, up; or each, for three models in turn
winners_only: false     # learn only the moves of the side that won

# method=selfplay
selfplay:
  shape:
    width: 256
    depth: 2
    move_width: 128
    critic_width: 256
    guesser_width: 256  # the belief network's
    move_depth: 1
    critic_depth: 2
    fast_width: 96      # the fast policy's
    fast_depth: 1
    fast_move_width: null  # by default half of fast_width
  tables: ${if_paper:${if_cuda:1024,128},${if_cuda:16_384,512}}  # environments: games played at once
  horizon: 16           # a rollout is this many decisions in each,
  steps_per_round: 3    # followed by this many steps of learning
  gae_lambda: 0.7
  score_weight: 0.4     # 0 plays for wins alone, 1 for score alone
  auction_share: 0.25   # of the deals, whose landlord is chosen by auction and not at random
  first_entropy: ${if_init:0.014,0.03}    # the entropy bonus falls in a straight line
  last_entropy: 0.014

# method=bidding
bidding:
  critic: selfplay      # the self-play weights whose results it learns from
  shape:
    width: 128
    depth: 2
    robs: ${if_records:false,true}  # it also learns to call, rob and double
    plays: true         # it reads the fewest plays that empty a hand; with false it can be exported

# Optimisation. A method's file may have its own optimizer, batch_size and learning_rate.
optimizer: ${if_paper:adamw,muon}
batch_size: ${if_paper:${if_cuda:2048,256},${if_cuda:4096,512}}
learning_rate: ${if_init:${if_paper:0.0002,0.002},${if_paper:${if_cuda:0.0006,0.0003},${if_cuda:0.007,0.005}}}
warm_up_steps: 100
schedule: linear        # the rate falls to zero; or averaged: it stays, and a mean of the weights is kept
minutes: 3              # preparing data, the checks and the closing match come on top
steps: null             # stop by steps instead, which repeats exactly
epochs: null            # stop sooner, after so many passes over the games; the method's file sets it
kicker_batch_size: ${if_cuda:256,32}
weight_decay: 0.02

# Measuring. Sizes left null are 1,000, 2,000 and 5,000; or tiny, for a large model on a CPU.
opponent: rules
checks: 5               # how often to measure the model and keep it if it is the best yet
select_by: ${if_init:${if_records:loss,wp},wp}  # wp or adp, of a match; loss, on held-out games;
                        # duel, beating the best so far
check_deals: null       # deals in each check's match
final_deals: null       # deals in the closing match
test_games: null        # held-out games for the closing accuracy; a check takes a tenth

# The machine
checkpoint_seconds: ${if_paper:120,10}
device: auto            # or cpu, cuda, cuda:N, mps
mixed_precision: true   # where the device has a native 16-bit type
compile: false          # torch.compile
workers: null           # threads that play games and feed a GPU; by default one for each core
