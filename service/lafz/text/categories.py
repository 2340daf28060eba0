"""The kinds of harm that a post may hold."""

from typing import Literal, get_args

Category = Literal["insult", "profanity", "identity_hate", "threat", "sexual", "self_harm"]

CATEGORIES: tuple[Category, ...] = get_args(Category)
# It marks a person who may need help, and is no abuse. Its output is a probability by itself. Each
# other category's output is its probability given that the excerpt is abusive.
SELF_HARM: Category = "self_harm"
