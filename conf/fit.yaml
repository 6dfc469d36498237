# Every setting and its default is in cbow_template/config.py. List them with: cbow-template fit --help
defaults:
  - fit_settings
  - validator: default
  - runtime
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_
