# Every setting and its default is in cbow_template/config.py. List them with: cbow-template train --help
defaults:
  - train_settings
  - corpus: sample
  - model: default
  - runtime
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_
