# A small network over every feature. Its values are those of ValidatorConfig.
optimiser: adam
