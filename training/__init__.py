"""Data sets, training loops, evaluation and fine-tuning."""
