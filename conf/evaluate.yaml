# Every setting and its default is in cbow_template/config/schema.py. List them with: cbow-template evaluate --help
defaults:
  - evaluate_settings
  - runtime
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_

hydra:
  help:
    header: |
      Score a run, or show the nearest templates of one query.

        cbow-template evaluate checkpoint=runs/mine [gold=labelled/] [query='was founded by']

      docs/evaluation.md explains the formats and measures.
