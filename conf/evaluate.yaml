# Every setting and its default is in cbow_template/config.py. List them with: cbow-template evaluate --help
defaults:
  - evaluate_settings
  - runtime
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_
