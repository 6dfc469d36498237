# The pair around a template, with content words in the slots. Its values are those of ModelConfig.
predict: pair
