# @package _global_
# Classic CBOW, with word2vec's subsampling and shrinking window.
model:
  predict: word
  window: 5
  slots: all
  subsample: 1.0e-3
  scorer: mean
trainer:
  learning_rate: 0.065
