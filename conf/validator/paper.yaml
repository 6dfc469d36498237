# The paper's perceptron, features and settings. F_DS needs `cbow-template parse`.
features: [F_CF, F_SS, F_DS, F_TS]
hidden: 0
optimiser: sgd
batch: 8
ranking: 0
iterations: [100]
learning_rate: [0.001]
positive_margin: [5]
negative_margin: [-0.14]
