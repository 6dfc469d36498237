# Every setting and its default is in cbow_template/config/schema.py. List them with: cbow-template fit --help
defaults:
  - fit_settings
  - validator: default
  - runtime
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none
  - _self_

hydra:
  help:
    header: |
      Fit the validator of substitutes on your own labels.

        cbow-template fit checkpoint=runs/mine data=labels.tsv output_dir=heads/mine

      Presets: validator=default|paper. docs/substitutes.md explains the settings.
