defaults:
  - evaluate_schema
  - _self_
  - app

agent: deeprocket       # a bundled agent, a run's folder, a weights file, or A+B+C by seat
opponent: rules
deals: 2000             # each is played twice
seed: 0
rules: standard         # or douzero, botzone
workers: null           # by default one for each core; the result is the same for any number
device: auto            # where networks run: cpu, cuda, cuda:N, mps
out: null               # by default a new folder under runs/
