# Every setting and its default is in cbow_template/config/schema.py. List them with: cbow-template train --help
defaults:
  - train_settings
  - corpus: sample
  - model: default
  - runtime
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_

hydra:
  help:
    header: |
      Train on plain text, and index the result for queries.

        cbow-template train corpus.path='texts/*.txt' output_dir=runs/mine

      Presets: model=default|paper|cbow and corpus=sample|wikipedia. docs/training.md explains the settings.
