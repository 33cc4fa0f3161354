# The apps choose their own output folders, so Hydra makes none and keeps no logs.
defaults:
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_

hydra:
  output_subdir: null
  callbacks:
    sweep:
      _target_: doudizhu.cli.sweeps.Sweep
  run:
    dir: .
  sweep:
    dir: runs/multirun
    subdir: .
  help:
    template: |
      Settings are given as name=value. These are the defaults:

      $CONFIG
      Add --multirun to run once for each of name=a,b,c; jobs that share an out= folder get
      numbered subfolders. The manual under docs/ explains each setting.
