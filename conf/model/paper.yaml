# Equations 3 to 5 as printed: every pair of words, and the cosine of mean vectors.
slots: all
subsample: 0
bigram_rows: 0
scorer: mean
