"""How a typed word may differ from the word that was meant."""

WORD_EDGE = " "

EditRules = dict[str, dict[str, float]]  # meant, then typed, then the probability of typing it so
