"""The bilingual BERT and RoBERTa: from an English checkpoint to a bundle."""
