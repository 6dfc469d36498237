# @package hydra
# The programs choose their own output folders, so Hydra leaves nothing behind.
run:
  dir: .
sweep:
  dir: ${scratch:}
output_subdir: null
job:
  chdir: false
help:
  template: |
    ${hydra.help.header}
    Give settings as key=value. These are the defaults:

    $CONFIG
    -m sweeps over values, as in -m seed=1,2. --hydra-help lists Hydra's own flags.
