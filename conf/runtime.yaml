# @package hydra
# The programs choose their own output folders, so Hydra leaves nothing behind.
run:
  dir: .
sweep:
  dir: ${scratch:}
output_subdir: null
job:
  chdir: false
