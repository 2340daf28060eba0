"""Moderation: categories of harm, the spans that show them, and the masked text."""
