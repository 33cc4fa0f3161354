defaults:
  - evaluate_schema
  - _self_
  - app

agent: deeprocket       # a bundled agent, a run's folder, a weights file, or A+B+C by seat
opponent: rules
agents: null            # or a round robin of [a,b,c], in place of those two
baseline: null          # it plays the opponent too, on the same deals, for a paired difference
sprt: null              # as [0.50,0.52]: play until one of these two WPs is rejected

deals: null             # by default 2,000, or all of deal_file; with sprt the cap, 100,000
seed: 0
deal_file: null         # records, or DouZero's eval_data.pkl, in place of seeded deals
jokers: null            # for the records of deal_file, as in training
numbers: null
encoding: null
rules: standard         # or douzero, botzone
blocks: null            # also report each side as landlord in this many blocks, as the paper does

auction: false          # or points (also true), or rob with doubling; a deal is played from all three seats
bidder: auto            # or logic, bidnet, always, never, a run's folder; naming one turns the auction on
opponent_bidder: auto
baseline_bidder: null   # by default the same as bidder

workers: null           # by default one for each core; the result is the same for any number
device: auto            # where networks run: cpu, cuda, cuda:N, mps
out: null               # by default a new folder under runs/; an unfinished one is carried on
